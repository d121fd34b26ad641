# yaml-language-server: $schema=playbook.schema.json
name: rolling-upgrade
description: |
  Takes every node to another version: checks, a backup, a canary, the rest, and a comparison.

parameters:
  version:
    required: true
    description: What each node must then report, as status shows it.
  exec:
    type: command
    required: true
    description: Installs that version on one node and restarts it, given QUORATE_NODE_ID and QUORATE_NODE_HOST.
  rollback:
    type: command
    description: Puts one node back after a failure. Without it, the upgrade halts.
  soak:
    type: duration
    default: 5m
    description: How long the canary must stay well.
  timeout:
    type: duration
    default: 5m
    description: How long each node has to come back and catch up.

steps:
  - run: upgrade --to=${version} --exec=${exec} --rollback=${rollback} --soak=${soak} --timeout=${timeout}
  - name: The cluster is healthy
    wait: status
    timeout: ${timeout}

on-failure:
  - run: status
  - run: doctor
