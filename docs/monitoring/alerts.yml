# Prometheus rules for the agent's /metrics. Scrape each cluster as a job of its own, at least every 15 s.
groups:
  - name: quorate
    rules:
      - alert: QuorateNoLeader
        expr: max by (job) (quorate_serving) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "No node of {{ $labels.job }} has a leader"
          next: quorate doctor
      - alert: QuorateTwoLeaders
        expr: sum by (job) (quorate_state{state="leading"} * on (job, instance) quorate_serving) > 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "More than one node of {{ $labels.job }} leads"
          next: quorate doctor
      - alert: QuorateNodeDown
        expr: up == 0 and on (job, instance) max_over_time(quorate_epoch[1d]) >= 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          next: quorate doctor
      - alert: QuorateNodeNotServing
        expr: quorate_serving == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} runs but has no leader"
          next: quorate doctor
      - alert: QuorateLeaderFlapping
        # As one voter saw them; or, since a node that crashes forgets its count, each from the one node that reports it.
        expr: >-
          round(max by (job) (sum by (job, instance) (increase(quorate_leader_changes_total{cause!="planned"}[15m])))) >= 3
          or round(sum by (job) (
            increase(quorate_leader_changes_total{cause=~"failure|take-over",role="leader"}[15m])
            or increase(quorate_leader_changes_total{cause="unfit"}[15m]))) >= 3
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has lost its leader {{ $value }} times in 15 minutes, planned hand-overs aside"
          next: quorate doctor
      - alert: QuorateReplicasDiffer
        expr: increase(digest_mismatches_count[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "The tree of {{ $labels.instance }} differs from that of its leader"
          next: quorate consistency
      - alert: QuorateDiskHung
        expr: quorate_fsync_running_seconds > 10
        labels: {severity: critical}
        annotations:
          summary: "A log sync on {{ $labels.instance }} has not returned"
          next: quorate diag fsync
      - alert: QuorateLinksBreaking
        expr: sum by (job, instance) (increase(quorate_events_total{kind=~"link-silent|acks-late|sync-timed-out"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has timed out on a peer"
          next: quorate doctor
      - alert: QuorateSlowFsync
        expr: max_over_time(quorate_fsync_longest_seconds[5m]) > quorate_sync_limit_seconds / 2
        labels: {severity: warning}
        annotations:
          summary: "A log sync on {{ $labels.instance }} took over half of syncLimit"
          next: quorate diag fsync
      - alert: QuorateSlowRequests
        expr: histogram_quantile(0.99, rate(quorate_request_seconds_bucket[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One {{ $labels.type }} in a hundred on {{ $labels.instance }} takes over 500 ms"
          next: quorate doctor
      - alert: QuorateSlowCommits
        expr: histogram_quantile(0.99, rate(quorate_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One transaction in a hundred on {{ $labels.instance }} waits over 250 ms for a quorum"
          next: quorate doctor
      - alert: QuorateSlowDisk
        expr: histogram_quantile(0.99, rate(quorate_fsync_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One log sync in a hundred on {{ $labels.instance }} takes over 100 ms"
          next: quorate diag fsync
      - alert: QuorateLongGcPause
        expr: max_over_time(quorate_gc_longest_seconds[5m]) > quorate_sync_limit_seconds / 2
        labels: {severity: warning}
        annotations:
          summary: "A GC pause on {{ $labels.instance }} took over half of syncLimit"
          next: quorate diag gc
      - alert: QuorateProcessStalls
        expr: increase(quorate_process_stall_seconds_total[5m]) > quorate_sync_limit_seconds / 2
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is being kept from running"
          next: quorate timeline
      - alert: QuorateVoterMissing
        expr: synced_followers < quorum_size - 1 and on (job, instance) quorate_serving == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The leader of {{ $labels.job }} misses a voter"
          next: quorate doctor
      - alert: QuorateFollowerBehind
        expr: quorate_learner_synced == 0 or quorate_learner_lag > 10000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Node {{ $labels.learner }} of {{ $labels.job }} does not keep up"
          next: quorate status
      - alert: QuorateDiskFilling
        expr: quorate_disk_free_bytes / quorate_disk_size_bytes < 0.05 or predict_linear(quorate_disk_free_bytes[6h], 86400) < 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The disk of {{ $labels.instance }} is nearly full, or will be within a day"
          next: quorate doctor
      - alert: QuorateZxidsRunningOut
        expr: max by (job) (quorate_zxid_counter) > 0.8 * 2 ^ 32
        labels: {severity: warning}
        annotations:
          summary: "The epoch of {{ $labels.job }} has used 80% of its zxids"
          next: quorate leader transfer
      - alert: QuorateReconnectStorm
        expr: rate(quorate_events_total{kind="connection-surge"}[5m]) > 20
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Clients keep reconnecting to {{ $labels.instance }}"
          next: quorate diag clients
      - alert: QuorateConnectionsRefused
        expr: increase(quorate_events_total{kind="connections-refused"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses connections at its limit"
          next: quorate diag clients
      - alert: QuorateOutOfDescriptors
        expr: quorate_client_sockets / quorate_client_sockets_limit > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Clients hold nearly all the file descriptors that {{ $labels.instance }} can spare"
          next: quorate diag clients
      - alert: QuorateTreeFilling
        expr: max by (job) (quorate_tree_bytes / quorate_tree_limit_bytes) >= 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The tree of {{ $labels.job }} takes 80% of the room that its smallest heap has"
          next: quorate doctor
      - alert: QuorateTreeFull
        expr: max by (job) (quorate_tree_bytes / quorate_tree_limit_bytes) >= 1 or sum by (job) (increase(quorate_tree_refused_writes_total[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "The tree of {{ $labels.job }} is full, so writes that would grow it fail"
          next: quorate doctor
      - alert: QuorateLogLinesDropped
        expr: increase(quorate_log_dropped_lines_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops {{ $labels.sink }} lines, because their reader or their disk does not keep up"
          next: quorate log level
      - alert: QuorateCertificateExpiring
        expr: quorate_certificate_expiry_timestamp_seconds - time() < 30 * 86400
        labels: {severity: warning}
        annotations:
          summary: "A certificate of {{ $labels.instance }} ends within 30 days"
          next: quorate doctor
      # These three are for the port that `quorate backup --follow --metrics` opens.
      - alert: QuorateBackupBehind
        expr: quorate_backup_lag_seconds > 30 or quorate_backup_caught_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The backup on {{ $labels.instance }} lacks recent writes, or cannot tell that it has them"
          next: journalctl -u quorate-backup
      - alert: QuorateBackupDown
        expr: up == 0 and on (job, instance) max_over_time(quorate_backup_caught_up[7d]) >= 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The backup on {{ $labels.instance }} does not answer"
          next: journalctl -u quorate-backup
      - alert: QuorateBackupHistoryBroken
        expr: quorate_backup_history > min_over_time(quorate_backup_history[1h])
        labels: {severity: warning}
        annotations:
          summary: "The backup on {{ $labels.instance }} began a new history, after a gap or a restore"
          next: journalctl -u quorate-backup
