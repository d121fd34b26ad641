# yaml-language-server: $schema=playbook.schema.json
name: grow-3-to-5
description: |
  Takes three voters to five.
  Both new nodes must be running. They catch up as observers before either votes, so that the
  cluster has four voters only for a moment.

parameters:
  fourth:
    type: member
    required: true
    description: A new node, as ID=SPEC.
  fifth:
    type: member
    required: true
    description: The other new node, as ID=SPEC.
  timeout:
    type: duration
    default: 5m
    description: How long each node has to catch up.

steps:
  - name: The cluster is healthy, and survives one failure
    wait:
      command: status
      match: {health: healthy, failureTolerance: 1}
    timeout: 15s
  - run: observer add ${fourth} ${fifth} --timeout=${timeout}
  - run: member promote ${fourth.id} --timeout=${timeout}
  - run: member promote ${fifth.id} --timeout=${timeout}
  - name: The cluster survives two failures
    wait:
      command: status
      match: {health: healthy, failureTolerance: 2}
    timeout: ${timeout}
  - run: member list

on-failure:
  - run: status
