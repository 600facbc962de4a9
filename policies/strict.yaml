# For servers whose logs leave your control: nothing that describes the inside of a system.
# A log keeps only the fields listed here, and free text only the words that logs and programs use.
# The patterns below find the usual forms of stack frames, paths, URLs and host names, also in
# errors, but not a bare name like `db7`.
version: 1

fields:
  allow:
    - keep: [event, tool, outcome, code, error_code, status_code, count, attempt, duration_ms,
             request_id, trace_id, message, msg, level, time, timestamp]
  otherwise: omit

words: { otherwise: mask }

mask:
  custom:
    - id: stack_frame
      group: internal
      pattern: '(?m)^[ \t]+at \S.*|\bFile "[^"\n]+", line \d+.*'
    - id: absolute_path
      group: internal
      pattern: '\B/[\w.@+~-]+/[^\s"''(),;]+|\b[A-Za-z]:[\\/][^\s"''(),;]+|\B\\\\[\w.-]+\\[^\s"''(),;]+'
    - id: url
      group: internal
      pattern: '\b[a-z][a-z0-9+]{1,20}://[^\s"''<>]+'
    - id: host_name
      group: internal
      pattern: '(?i)\b(?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|cloud|internal|local|lan|corp|svc)\b'

channels: { errors: all }

tests:
  - name: only the listed fields stay
    data: { event: sync_failed, attempt: 3, host: db7, stack: "Error: no route" }
    gone: [db7, no route]
    kept: [sync_failed, attempt, payload_omitted]
  - name: free text keeps only the words of logs
    data: opened the account of ottoline fenn
    gone: [ottoline, fenn]
    kept: [opened the account of]
  - name: paths and hosts are masked even in a kept field
    data: { event: 'read /srv/billing/ledger.db and D:\exports\q3.csv from db7.prod.internal' }
    gone: [billing, exports, db7]
    kept: [read]
  - name: so are stack frames and URLs
    data: { event: "failed at http://vault7:8200/v1\n    at settle (ledger.js:41:7)" }
    gone: [vault7, ledger.js]
    kept: [failed]
  - name: method names and ratios are not paths
    data: { event: tools/call 3/4/5 }
    kept: [tools/call 3/4/5]
