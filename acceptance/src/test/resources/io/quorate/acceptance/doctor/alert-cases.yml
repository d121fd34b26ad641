# For each alert, series under which it fires within 40 minutes, and series under which it never does.
# There is a value a minute, as `promtool test rules` writes them. A series has job="zk", and instance="a" unless it says so.
QuorateNoLeader:
  fires:
    - {quorate_serving: 1x5 0x35, 'quorate_serving{instance="b"}': 0x40}
  quiet:
    - {quorate_serving: 0x40, 'quorate_serving{instance="b"}': 1x40}
QuorateTwoLeaders:
  fires:
    - {'quorate_state{state="leading"}': 1x40, quorate_serving: 1x40,
       'quorate_state{instance="b",state="leading"}': 1x40, 'quorate_serving{instance="b"}': 1x40}
  quiet:
    - {'quorate_state{state="leading"}': 1x40, quorate_serving: 1x40,
       'quorate_state{instance="b",state="leading"}': 1x40, 'quorate_serving{instance="b"}': 0x40}
QuorateNodeDown:
  fires:
    - {up: 1x5 0x35, quorate_epoch: 1x5 stale}
  quiet:
    - {up: 1x5 0 1x34, quorate_epoch: 1x40}
    - {up: 0x40}
QuorateNodeNotServing:
  fires:
    - {quorate_serving: 1x5 0x35}
  quiet:
    - {quorate_serving: 1x5 0 1x34}
QuorateLeaderFlapping:
  fires:
    - {'quorate_leader_changes_total{cause="failure",role="follower"}': 0x20 1 2x18,
       'quorate_leader_changes_total{cause="take-over",role="leader"}': 0x25 1x14}
    # Each leader in turn crashes, or stands down, so no node has counted three.
    - {'quorate_leader_changes_total{cause="failure",role="leader"}': 0x20 1 1 0x17,
       'quorate_leader_changes_total{instance="b",cause="failure",role="leader"}': 0x22 1 1 0x15,
       'quorate_leader_changes_total{instance="c",cause="unfit",role="follower"}': 0x26 1x13}
  quiet:
    - {quorate_epoch: 1+1x40, 'quorate_leader_changes_total{cause="planned",role="follower"}': 0+1x40,
       'quorate_leader_changes_total{instance="b",cause="planned",role="leader"}': 0+1x40}
    # All three count the same two changes.
    - {'quorate_leader_changes_total{cause="failure",role="leader"}': 0x20 1 2x18,
       'quorate_leader_changes_total{instance="b",cause="failure",role="follower"}': 0x20 1 2x18,
       'quorate_leader_changes_total{instance="c",cause="failure",role="follower"}': 0x20 1 2x18}
QuorateReplicasDiffer:
  fires:
    - {digest_mismatches_count: 0x20 1x19}
  quiet:
    - {digest_mismatches_count: 1x40}
QuorateDiskHung:
  fires:
    - {quorate_fsync_running_seconds: 0x20 45 0x18}
  quiet:
    - {quorate_fsync_running_seconds: 2x40}
QuorateLinksBreaking:
  fires:
    - {'quorate_events_total{kind="acks-late"}': 0x20 1x19}
  quiet:
    - {'quorate_events_total{kind="acks-late"}': 0x40, 'quorate_events_total{kind="link-lost"}': 0+1x40}
QuorateSlowFsync:
  fires:
    - {quorate_fsync_longest_seconds: 0x20 6 0x18, quorate_sync_limit_seconds: 10x40}
  quiet:
    - {quorate_fsync_longest_seconds: 4x40, quorate_sync_limit_seconds: 10x40}
QuorateSlowRequests:
  fires:
    - {'quorate_request_seconds_bucket{type="write",le="0.5"}': 0+950x40,
       'quorate_request_seconds_bucket{type="write",le="1.0"}': 0+1000x40,
       'quorate_request_seconds_bucket{type="write",le="+Inf"}': 0+1000x40}
  quiet:
    # One bad minute, and an idle node.
    - {'quorate_request_seconds_bucket{type="write",le="0.5"}': 0+1000x10 10000+1000x29,
       'quorate_request_seconds_bucket{type="write",le="1.0"}': 0+1000x40,
       'quorate_request_seconds_bucket{type="write",le="+Inf"}': 0+1000x40}
    - {'quorate_request_seconds_bucket{type="read",le="1.0"}': 0x40,
       'quorate_request_seconds_bucket{type="read",le="+Inf"}': 5x40}
QuorateSlowCommits:
  fires:
    - {'quorate_commit_seconds_bucket{le="0.25"}': 0+950x40, 'quorate_commit_seconds_bucket{le="0.5"}': 0+1000x40,
       'quorate_commit_seconds_bucket{le="+Inf"}': 0+1000x40}
  quiet:
    - {'quorate_commit_seconds_bucket{le="0.25"}': 0+995x40, 'quorate_commit_seconds_bucket{le="0.5"}': 0+1000x40,
       'quorate_commit_seconds_bucket{le="+Inf"}': 0+1000x40}
QuorateSlowDisk:
  fires:
    - {'quorate_fsync_seconds_bucket{le="0.1"}': 0+950x40, 'quorate_fsync_seconds_bucket{le="0.25"}': 0+1000x40,
       'quorate_fsync_seconds_bucket{le="+Inf"}': 0+1000x40}
  quiet:
    - {'quorate_fsync_seconds_bucket{le="0.1"}': 0+995x40, 'quorate_fsync_seconds_bucket{le="0.25"}': 0+1000x40,
       'quorate_fsync_seconds_bucket{le="+Inf"}': 0+1000x40}
QuorateLongGcPause:
  fires:
    - {quorate_gc_longest_seconds: 0x20 6 0x18, quorate_sync_limit_seconds: 10x40}
  quiet:
    - {quorate_gc_longest_seconds: 4x40, quorate_sync_limit_seconds: 10x40}
QuorateProcessStalls:
  fires:
    - {quorate_process_stall_seconds_total: 0x20 8x19, quorate_sync_limit_seconds: 10x40}
  quiet:
    - {quorate_process_stall_seconds_total: 0x20 2x19, quorate_sync_limit_seconds: 10x40}
QuorateVoterMissing:
  fires:
    - {synced_followers: 2x5 1x34, quorum_size: 3x40, quorate_serving: 1x40}
  quiet:
    - {synced_followers: 2x5 1 1 2x32, quorum_size: 3x40, quorate_serving: 1x40}
QuorateFollowerBehind:
  fires:
    - {'quorate_learner_synced{learner="2"}': 0x40}
    - {'quorate_learner_synced{learner="2"}': 1x40, 'quorate_learner_lag{learner="2"}': 20000x40}
  quiet:
    - {'quorate_learner_synced{learner="2"}': 0 0 1x38, 'quorate_learner_lag{learner="2"}': 500x40}
QuorateDiskFilling:
  fires:
    - {quorate_disk_free_bytes: 4x40, quorate_disk_size_bytes: 100x40}
    - {quorate_disk_free_bytes: 900-1x40, quorate_disk_size_bytes: 1000x40}
  quiet:
    - {quorate_disk_free_bytes: 9000-1x40, quorate_disk_size_bytes: 10000x40}
QuorateZxidsRunningOut:
  fires:
    - {quorate_zxid_counter: 3500000000x40}
  quiet:
    - {quorate_zxid_counter: 3400000000x40}
QuorateReconnectStorm:
  fires:
    - {'quorate_events_total{kind="connection-surge"}': 0+3000x40}
  quiet:
    - {'quorate_events_total{kind="connection-surge"}': 0x20 3000x19}
QuorateConnectionsRefused:
  fires:
    - {'quorate_events_total{kind="connections-refused"}': 0x20 1x19}
  quiet:
    - {'quorate_events_total{kind="connections-refused"}': 7x40}
QuorateLogLinesDropped:
  fires:
    - {'quorate_log_dropped_lines_total{sink="log"}': 0x20 9x19}
  quiet:
    - {'quorate_log_dropped_lines_total{sink="log"}': 9x40}
QuorateCertificateExpiring:
  fires:
    - {quorate_certificate_expiry_timestamp_seconds: 2500000x40}
  quiet:
    - {quorate_certificate_expiry_timestamp_seconds: 2700000x40}
QuorateOutOfDescriptors:
  fires:
    - {quorate_client_sockets: 780x40, quorate_client_sockets_limit: 800x40}
  quiet:
    - {quorate_client_sockets: 600x40, quorate_client_sockets_limit: 800x40}
QuorateTreeFilling:
  fires:
    - {quorate_tree_bytes: 70+1x40, quorate_tree_limit_bytes: 120x40}
  quiet:
    - {quorate_tree_bytes: 79x40, quorate_tree_limit_bytes: 100x40}
QuorateTreeFull:
  fires:
    - {quorate_tree_bytes: 100x40, quorate_tree_limit_bytes: 100x40}
    - {quorate_tree_bytes: 99x40, quorate_tree_limit_bytes: 100x40, quorate_tree_refused_writes_total: 0+3x40}
  quiet:
    - {quorate_tree_bytes: 99x40, quorate_tree_limit_bytes: 100x40, quorate_tree_refused_writes_total: 7x40}
QuorateBackupBehind:
  fires:
    - {quorate_backup_lag_seconds: 0+60x40, quorate_backup_caught_up: 1x40}
    - {quorate_backup_lag_seconds: 5x40, quorate_backup_caught_up: 0x40}
  quiet:
    - {quorate_backup_lag_seconds: 0.5x10 45 0.5x30, quorate_backup_caught_up: 0 1x40}
QuorateBackupDown:
  fires:
    - {up: 1x10 0x30, quorate_backup_caught_up: 1x10}
  quiet:
    - {up: 1x10 0 1x30, quorate_backup_caught_up: 1x40}
    - {up: 1x10 0x30}
QuorateBackupHistoryBroken:
  fires:
    - {quorate_backup_history: 1x10 2x30}
  quiet:
    - {quorate_backup_history: 3x40}
