extensions:
  a:
    cmd: npx # note
    args:
    - -y
    - "pkg"
  b: {cmd: b, args: [c]}
  c:
    cmd: 'c'
