# As the manifests for the official image are: its variables, ruok for readiness, and Kubernetes' own rolling update.
apiVersion: v1
kind: Service
metadata: {name: zk}
spec:
  selector: {app: zk}
  ports: [{name: client, port: 2181}]
---
apiVersion: v1
kind: Service
metadata: {name: zk-headless}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: zk}
  ports: [{name: client, port: 2181}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: zk}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: zk}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: zk}
spec:
  replicas: 3
  serviceName: zk-headless
  selector: {matchLabels: {app: zk}}
  template:
    metadata: {labels: {app: zk}}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
      containers:
        - name: zookeeper
          image: zookeeper:3.9
          command: [bash, -c, 'ZOO_MY_ID=$((${HOSTNAME##*-} + 1)) exec /docker-entrypoint.sh zkServer.sh start-foreground']
          env:
            - name: ZOO_SERVERS
              value: >-
                server.1=zk-0.zk-headless:2888:3888;2181
                server.2=zk-1.zk-headless:2888:3888;2181
                server.3=zk-2.zk-headless:2888:3888;2181
            - {name: ZOO_4LW_COMMANDS_WHITELIST, value: "srvr,ruok,conf"}
            - {name: ZOO_SYNC_LIMIT, value: "5"}
            - {name: JVMFLAGS, value: -Xmx128m}
          ports: [{name: client, containerPort: 2181}]
          readinessProbe:
            exec: {command: [bash, -c, 'echo ruok | nc -w 2 localhost 2181 | grep imok']}
            periodSeconds: 2
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: datalog, mountPath: /datalog}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - metadata: {name: datalog}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
