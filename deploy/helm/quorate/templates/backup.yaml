{{- if .Values.backup.enabled }}
{{- $name := include "quorate.name" . }}
{{- $backup := .Values.backup }}
{{- if not $backup.destination }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}-backup
  labels: {{- include "quorate.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with $backup.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote $backup.storage.size }}}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-backup
  labels: {{- include "quorate.labels" . | nindent 4 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- include "quorate.labels" . | nindent 6 }}
      app.kubernetes.io/component: backup
  template:
    metadata:
      labels:
        {{- include "quorate.labels" . | nindent 8 }}
        app.kubernetes.io/component: backup
    spec:
      {{- include "quorate.pod" . | nindent 6 }}
      {{- with $backup.serviceAccountName }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      automountServiceAccountToken: false
      containers:
        - name: quorate
          {{- include "quorate.container" . | nindent 10 }}
          command: [quorate, backup]
          args:
            - --follow
            - {{ $backup.destination | default "/backup/history" | quote }}
            - --keep={{ $backup.keep }}
            - --metrics=0.0.0.0:8080
            {{- range $backup.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: QUORATE_SERVER, value: {{ include "quorate.connectString" . | quote }}}
            {{- include "quorate.cliEnv" (list . "backup.token") | nindent 12 }}
          {{- with $backup.envSecret }}
          envFrom:
            - secretRef: {name: {{ quote . }}}
          {{- end }}
          ports:
            - {name: agent, containerPort: 8080}
          resources: {{ toJson $backup.resources }}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if not $backup.destination }}
            - {name: backup, mountPath: /backup}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        {{- include "quorate.cliSecrets" (list . "backup.token") | nindent 8 }}
        - {name: tmp, emptyDir: {}}
        {{- if not $backup.destination }}
        - name: backup
          persistentVolumeClaim: {claimName: {{ $name }}-backup}
        {{- end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
