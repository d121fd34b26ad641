# yaml-language-server: $schema=playbook.schema.json
name: migrate-from-apache
description: |
  Moves a cluster from Apache ZooKeeper to Quorate a node at a time, keeping its sessions.

parameters:
  exec:
    type: command
    required: true
    description: Stops Apache on one node and starts Quorate on its zoo.cfg, given QUORATE_NODE_ID and QUORATE_NODE_HOST.
  rollback:
    type: command
    description: Does the reverse after a failure. Without it, the migration halts.
  config:
    type: path
    list: true
    description: A copy of a node's zoo.cfg, to be checked for settings that would not carry over.
  soak:
    type: duration
    default: 5m
    description: How long the first Quorate node must stay well.
  timeout:
    type: duration
    default: 5m
    description: How long each node has to come back and catch up.

steps:
  - run: migrate --to=quorate --config=${config} --exec=${exec} --rollback=${rollback} --soak=${soak} --timeout=${timeout}
  - name: The cluster is healthy, and Quorate leads it
    wait:
      command: status
      match: {health: healthy, nodes: [{state: leading, implementation: quorate}]}
    timeout: ${timeout}

on-failure:
  - run: status
  - run: doctor
