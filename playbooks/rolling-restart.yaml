# yaml-language-server: $schema=playbook.schema.json
name: rolling-restart
description: |
  Restarts every node in safe order, with a pause after each.

parameters:
  exec:
    type: command
    description: Restarts one node, given QUORATE_NODE_ID and QUORATE_NODE_HOST. Without it, the node's agent does.
  timeout:
    type: duration
    default: 90s
    description: How long each node has to come back and catch up.
  pause:
    type: duration
    description: Time for clients to settle after each node.

steps:
  - for-each: nodes
    steps:
      - run: restart ${node.id} --exec=${exec} --timeout=${timeout}
      - pause: ${pause}
        when: pause
  - name: The cluster is healthy
    wait: status
    timeout: ${timeout}

on-failure:
  - run: status
