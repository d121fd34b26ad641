{{- $name := include "quorate.name" . }}
{{- $plaintext := include "quorate.plaintext" . }}
{{- $installed := (lookup "v1" "ConfigMap" .Release.Namespace $name).data }}
{{- if and $installed (ne $installed.plaintext $plaintext) }}
{{- range until (int $installed.voters) }}
{{- if lookup "v1" "PersistentVolumeClaim" $.Release.Namespace (printf "data-%s-%d" $name .) }}
{{- fail "port 2181 cannot be opened or closed while the volumes exist, because the members' lines on them name it. To add TLS beside it, set clientTls.keepPlaintext=true" }}
{{- end }}
{{- end }}
{{- end }}
# Outside the pods' template, so that a change of the number restarts none of them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "quorate.labels" . | nindent 4 }}
  annotations:
    # It describes the volumes, which outlast the release.
    helm.sh/resource-policy: keep
data:
  voters: {{ .Values.voters | int | quote }}
  plaintext: {{ quote $plaintext }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "quorate.labels" . | nindent 4 }}
spec:
  replicas: {{ add .Values.voters .Values.observers }}
  serviceName: {{ $name }}-peers
  # No pod is ready without a quorum, so none may wait for another.
  podManagementPolicy: Parallel
  updateStrategy:
    type: OnDelete
  selector:
    matchLabels: {{- include "quorate.nodeLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "quorate.nodeLabels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations:
        # Each pod keeps the zoo.cfg that it was made with. A ConfigMap would change under the pods that are not rolled yet.
        quorate.io/zoo.cfg: {{ include "quorate.zooCfg" . | quote }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "quorate.pod" . | nindent 6 }}
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      topologySpreadConstraints: {{ toJson .Values.topologySpreadConstraints }}
      {{- $apart := dict "topologyKey" .Values.topologyKey "labelSelector" (dict "matchLabels" (include "quorate.nodeLabels" . | fromYaml)) }}
      {{- if eq .Values.antiAffinity "required" }}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{{ toJson $apart }}]
      {{- else if eq .Values.antiAffinity "preferred" }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {{ toJson $apart }}}]
      {{- end }}
      containers:
        - name: quorate
          {{- include "quorate.container" . | nindent 10 }}
          command:
            - bash
            - -ec
            - |
              export ZOO_MY_ID=$((${HOSTNAME##*-} + 1))
              line() { echo "server.$1={{ $name }}-$(($1 - 1)).{{ include "quorate.domain" . }}:2888:3888:$2{{ if $plaintext }};2181{{ end }}"; }
              # Only until the node has learnt the members from a leader. From then on it keeps them itself.
              if [ ! -e /data/quorate.membership ]; then
                {
                  for ((id = 1; id <= VOTERS; id++)); do line $id participant; done
                  ((ZOO_MY_ID <= VOTERS)) || line $ZOO_MY_ID observer
                } >/data/first-members
                sync /data/first-members /data
              fi
              {{- if not $plaintext }}
              # The chart cannot refuse this where it is rendered without the cluster.
              if grep -qs '[;:]2181$' /data/quorate.membership; then
                echo "error: the members' lines on this volume open port 2181. Set clientTls.keepPlaintext=true, or use new volumes." >&2
                exit 2
              fi
              {{- end }}
              exec /docker-entrypoint.sh zkServer.sh start-foreground
          env:
            - name: VOTERS
              valueFrom:
                configMapKeyRef: {name: {{ $name }}, key: voters}
            - name: QUORATE_JAVA_OPTS
              value: {{ quote .Values.javaOptions }}
            # For kubectl exec POD -- quorate COMMAND
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - {name: QUORATE_SERVER, value: "$(POD).{{ include "quorate.domain" . }}:{{ include "quorate.port" . }}"}
            {{- include "quorate.cliEnv" (list . "token") | nindent 12 }}
            {{- with .Values.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            {{- if $plaintext }}
            - {name: client, containerPort: 2181}
            {{- end }}
            {{- if .Values.clientTls.enabled }}
            - {name: client-tls, containerPort: 2281}
            {{- end }}
            - {name: quorum, containerPort: 2888}
            - {name: election, containerPort: 3888}
            - {name: agent, containerPort: 8080}
          # Loading a large tree takes time.
          startupProbe:
            httpGet: {path: /commands/ruok, port: agent}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 900
          # Says nothing about the quorum, which a restart would not bring back.
          livenessProbe:
            httpGet: {path: /commands/ruok, port: agent}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          # The disruption budget counts on this, so it is asked often.
          readinessProbe:
            httpGet: {path: /v1/health, port: agent}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          resources: {{ toJson .Values.resources }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /conf, readOnly: true}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      # None is an emptyDir, which would hold up a plain kubectl drain.
      volumes:
        - name: config
          downwardAPI:
            items:
              - path: zoo.cfg
                fieldRef: {fieldPath: "metadata.annotations['quorate.io/zoo.cfg']"}
        {{- include "quorate.secrets" (list . "token" "session.secret" "ca.crt" "tls-combined.pem") | nindent 8 }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .Values.storage.size }}}
---
# Drains and `quorate kube roll` both evict, so they share this budget.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "quorate.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "quorate.nodeLabels" . | nindent 6 }}
