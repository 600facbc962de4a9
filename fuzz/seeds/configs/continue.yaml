base: &base
  env: {}
mcpServers:
  - name: a
    command: a
  - command: b
    name: b
    args: []
    <<: *base
