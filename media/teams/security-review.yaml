description: Survey your own code for weaknesses, confirm each, and report how to fix them
topology: pipeline
roles:
  - name: survey
    brief: >-
      Map where this project takes untrusted input and where it holds secrets or privileges. List suspected
      weaknesses, each with its path, the exact line, and the route by which input gets there. Work from the
      project's own files alone, and contact no running system.
  - name: confirm
    brief: >-
      Try to refute each suspicion by reading the code on its route. Mark it CONFIRMED, with the lines that
      show it; REFUTED, with the guard that stops it; or UNPROVEN, with what you would need to know.
  - name: report
    brief: >-
      Write the report for the project's owner. Give the confirmed weaknesses first, gravest first, each with
      its place, its consequence and its fix. Then the unproven ones, and then what was not looked at.
