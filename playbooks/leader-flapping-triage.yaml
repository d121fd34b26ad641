# yaml-language-server: $schema=playbook.schema.json
name: leader-flapping-triage
description: |
  Gathers the evidence on repeated elections, and names the likely cause. Changes nothing.
  It fails if the doctor has a critical finding.

parameters:
  since:
    type: duration
    default: 1h
    description: How far back to look.
  to:
    type: path
    description: A folder to leave a bundle in, for a colleague.

# The cluster is expected to be unwell, so no step but the last may end the run.
steps:
  - {name: Each node's view now, run: status, may-fail: true}
  - {name: Elections and what came before them, run: "timeline --since=${since}", may-fail: true}
  - {name: The ports between the nodes, run: probe, may-fail: true}
  - {name: Pauses, run: diag gc, may-fail: true}
  - {name: Disks, run: diag fsync, may-fail: true}
  - {name: Heavy clients, run: diag clients, may-fail: true}
  - {name: Bundle, run: "bundle --output=${to}/${run}.tar.gz", when: to, may-fail: true}
  - {name: The likely cause, run: "doctor --since=${since}"}
