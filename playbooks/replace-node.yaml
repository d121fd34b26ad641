# yaml-language-server: $schema=playbook.schema.json
name: replace-node
description: |
  Puts a new node in the place of a voter, dead or alive.

parameters:
  old:
    type: integer
    required: true
    description: The id of the node that leaves.
  new:
    type: member
    required: true
    description: Its successor, as ID=SPEC with an id of its own. It must be running.
  stop:
    type: command
    description: Stops the old node once it has left, given QUORATE_NODE_ID.
  timeout:
    type: duration
    default: 5m
    description: How long the new node has to catch up.

steps:
  - run: member replace ${old} ${new} --timeout=${timeout}
  - name: The cluster is healthy, and the new node votes
    wait:
      command: status
      match: {health: healthy, nodes: [{id: "${new.id}", role: voter}]}
    timeout: ${timeout}
  - name: Stop the old node
    when: stop
    exec: QUORATE_NODE_ID=$QUORATE_PARAM_OLD sh -c "$QUORATE_PARAM_STOP"
  - run: member list

on-failure:
  - run: status
