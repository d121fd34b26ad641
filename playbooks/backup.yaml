# yaml-language-server: $schema=playbook.schema.json
name: backup
description: |
  Compares the replicas, writes an archive named after the run, and proves that it restores.

parameters:
  to:
    type: path
    required: true
    description: The folder for the archive.
  source:
    type: integer
    description: The node to copy from. Without it, the leader.
  upload:
    type: command
    description: Takes the archive elsewhere, given its path in QUORATE_ARCHIVE.

steps:
  - name: Compare the replicas
    run: consistency
    # A degraded cluster needs its backup all the more.
    may-fail: true
  - name: Make the folder
    exec: mkdir -p "$QUORATE_PARAM_TO"
  - run: backup ${to}/${run}.tar.gz --node=${source}
    unless: restore ${to}/${run}.tar.gz
  - name: Check that it restores
    run: restore ${to}/${run}.tar.gz
  - name: Upload it
    when: upload
    exec: QUORATE_ARCHIVE=$QUORATE_PARAM_TO/$QUORATE_RUN.tar.gz sh -c "$QUORATE_PARAM_UPLOAD"
