{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "quorate.name" . }}
  labels:
    {{- include "quorate.labels" . | nindent 4 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  # The nodes and the backup, ready or not: an outage is when the figures matter.
  selector:
    matchLabels: {{- include "quorate.labels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: agent
      path: /metrics
      interval: {{ quote .Values.monitoring.interval }}
{{- end }}
