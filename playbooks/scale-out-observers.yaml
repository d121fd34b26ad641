# yaml-language-server: $schema=playbook.schema.json
name: scale-out-observers
description: |
  Adds observers one at a time, each once it serves.

parameters:
  observer:
    type: member
    list: true
    required: true
    description: A new observer, as ID=SPEC. Repeat it for each.
  start:
    type: command
    description: Starts one new node and waits until it listens, given QUORATE_NODE_ID and QUORATE_NODE_HOST. Without it, they must be running.
  timeout:
    type: duration
    default: 5m
    description: How long each node has to catch up.

steps:
  - name: The cluster is healthy
    run: status
  - for-each: observer
    steps:
      - name: Start the node
        when: start
        exec: QUORATE_NODE_ID=$QUORATE_ITEM_ID QUORATE_NODE_HOST=$QUORATE_ITEM_HOST sh -c "$QUORATE_PARAM_START"
        unless:
          command: member list
          match: {members: [{id: "${item.id}"}]}
      - run: observer add ${item} --timeout=${timeout}
      - name: The node observes
        wait:
          command: status
          match: {nodes: [{id: "${item.id}", state: observing}]}
        timeout: ${timeout}
  - run: member list

on-failure:
  - run: status
