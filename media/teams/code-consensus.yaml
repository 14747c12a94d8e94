description: A coder writes, two reviewers read for different things, and an arbiter rules
topology: consensus
roles:
  - name: coder
    writes: true
    brief: Make the change in full, with tests that would fail without it.
  - name: correctness
    brief: Read for wrong results. Trace boundaries, empty values, error paths and every caller of what changed.
  - name: safety
    brief: Read for harm. Look for lost data, untrusted input that reaches a command or a query, and races.
  - name: arbiter
    brief: Uphold only the findings that you can confirm in the code, and that matter to whoever uses it.
