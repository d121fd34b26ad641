image:
  # Where you have pushed the image that deploy/image builds.
  repository: quorate
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The first pods vote, and the others observe. Changing either number restarts no pod.
voters: 3
observers: 0

# Lines of zoo.cfg. Write a large number as a string. With --set, escape a key's dots: 'config.autopurge\.purgeInterval=2'
config:
  tickTime: 2000
  initLimit: 10
  syncLimit: 5
  maxClientCnxns: 300
  autopurge.snapRetainCount: 5
  autopurge.purgeInterval: 1
  4lw.commands.whitelist: srvr,ruok,mntr,conf,isro

# JVM options of a node. Its heap follows from the memory limit.
javaOptions: ""
resources:
  requests: {cpu: 250m, memory: 1Gi}
  limits: {memory: 1Gi}

# Kubernetes does not let these change after the install.
storage:
  size: 8Gi
  # The cluster's default if empty.
  className: ""

# A Secret with token, backup.token, session.secret, ca.crt and tls-combined.pem. If empty, the chart makes one and keeps it.
existingSecret: ""
# A Secret that supplies ca.crt and tls-combined.pem instead, such as one of cert-manager's.
existingTlsSecret: ""

clientTls:
  # Clients use TLS, on port 2281.
  enabled: false
  # Leaves port 2181 open beside it. Whether that port is open cannot change while the volumes exist.
  keepPlaintext: false
  # Whether a client needs a certificate from ca.crt: need, want or none.
  clientAuth: need

# Whether two pods may share a topologyKey: required, preferred or none.
antiAffinity: required
topologyKey: kubernetes.io/hostname
nodeSelector: {}
tolerations: []
topologySpreadConstraints: []
priorityClassName: ""
podAnnotations: {}
podLabels: {}
terminationGracePeriodSeconds: 30
# The Kubernetes cluster's DNS domain. The members' lines name it, so it can be corrected only until they first meet.
clusterDomain: cluster.local

# For the nodes, as for a JAAS file.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# The Jobs that run `quorate kube roll` and `quorate kube scale`.
hooks:
  # How long to wait for each pod.
  timeout: 5m
  # How long to keep trying while the cluster is starting, or cannot spare a pod.
  wait: 5m
  # More options for both commands, such as --jaas-file. They see extraVolumeMounts too.
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}

# A Deployment that runs `quorate backup --follow`.
backup:
  enabled: false
  # s3://BUCKET/PREFIX. If empty, the backup goes to a volume of its own.
  destination: ""
  keep: 7d
  # A Secret whose keys become variables, such as AWS_ACCESS_KEY_ID.
  envSecret: ""
  # An account of yours that is bound to a role for the bucket.
  serviceAccountName: ""
  extraArgs: []
  storage:
    size: 20Gi
    className: ""
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}

monitoring:
  # A PodMonitor for the Prometheus Operator.
  enabled: false
  interval: 15s
  labels: {}
