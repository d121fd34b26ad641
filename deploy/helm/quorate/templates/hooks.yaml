{{- $name := include "quorate.name" . }}
{{- $size := list "scale" $name (printf "--voters=%d" (int .Values.voters)) (printf "--observers=%d" (int .Values.observers)) }}
{{- /* The option has no effect from three voters on. The cluster may have fewer than .Values.voters until it is scaled. */}}
{{- $roll := list "roll" $name "--accept-downtime" }}
{{- /* Members leave before Helm takes their pods away. A roll comes before any joins, since it may mend the cluster. */}}
{{- range list
  (dict "job" "leave" "when" "pre-upgrade,pre-rollback" "weight" 0 "args" (append $size "--leave-only"))
  (dict "job" "roll" "when" "post-upgrade,post-rollback" "weight" 0 "args" $roll)
  (dict "job" "scale" "when" "post-install,post-upgrade,post-rollback" "weight" 1 "args" $size) }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}-{{ .job }}
  labels: {{- include "quorate.labels" $ | nindent 4 }}
  annotations:
    helm.sh/hook: {{ .when }}
    helm.sh/hook-weight: {{ quote .weight }}
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  ttlSecondsAfterFinished: 86400
  # A run that has halted is not repeated. One whose own pod was drained is.
  backoffLimit: 0
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    metadata:
      labels:
        {{- include "quorate.labels" $ | nindent 8 }}
        app.kubernetes.io/component: hook
    spec:
      {{- include "quorate.pod" $ | nindent 6 }}
      serviceAccountName: {{ $name }}-hooks
      restartPolicy: Never
      containers:
        - name: quorate
          {{- include "quorate.container" $ | nindent 10 }}
          command: [quorate, kube]
          args:
            {{- range concat .args $.Values.hooks.extraArgs }}
            - {{ quote . }}
            {{- end }}
            - --timeout={{ $.Values.hooks.timeout }}
            - --wait={{ $.Values.hooks.wait }}
            - --token-file=/secrets/token
            - --ca-file=/secrets/ca.crt
            {{- if not (include "quorate.plaintext" $) }}
            - --tls
            - --key-store=/secrets/tls-combined.pem
            {{- end }}
            - --yes
          env:
            - {name: QUORATE_HOME, value: /dev/shm/quorate}
          resources: {{ toJson $.Values.hooks.resources }}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            {{- with $.Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        {{- include "quorate.cliSecrets" (list $ "token") | nindent 8 }}
        {{- with $.Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
