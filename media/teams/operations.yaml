description: Plan an operational change, carry it out, and verify it, until it holds
topology: loop
rounds: 3
roles:
  - name: plan
    brief: >-
      Study the current state, then list the smallest ordered steps that reach the goal. Give each its risk,
      how to tell that it worked, and how to take it back. If a verifier has reported, plan only what is left.
  - name: carry-out
    writes: true
    brief: >-
      Carry out the plan, and nothing beyond it. Prefer changes that are safe to apply twice. Stop at the
      first step that does not go as planned, and report exactly what was and was not done.
  - name: verify
    brief: >-
      Take nothing in the reports on trust. Check each step against the files and whatever else you can
      observe, and say what holds, what does not, and what you could not check.
