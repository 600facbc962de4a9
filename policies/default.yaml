# The settings that every policy starts from.
# It masks what a detector can recognise. That leaves some names in prose, and a result logged as
# plain text: only the allowlists (`fields` and `words`) keep those out.
version: 1
mode: enforce

level: { initial: info, floor: debug }

fields: { otherwise: keep }

words: { otherwise: keep }

payloads: { omit: true, echo_bytes: 100 }

mask:
  actions: { credentials: replace, personal: replace, internal: replace }

limits:
  data_bytes: 16384
  string_bytes: 4096
  items: 100
  depth: 10
  frame_bytes: 268435456

rate:
  logs: { per_second: 100, burst: 1000 }
  progress: { per_second: 20, burst: 100 }
  stderr: off
  per_request: 1000

channels: { stderr: all, errors: credentials, results: off }

tests:
  - name: credentials, personal data and addresses are masked
    data: { step: login, password: tulip-42, note: ada@example.org from 203.0.113.9 }
    gone: [tulip-42, ada@example.org, 203.0.113.9]
    kept: [login]
  - name: a copy of a call's arguments is omitted
    data: { tool: search, arguments: { query: merger plan } }
    gone: [merger plan]
    kept: [search, payload_omitted]
