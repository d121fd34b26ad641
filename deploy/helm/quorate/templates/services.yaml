{{- $name := include "quorate.name" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "quorate.labels" . | nindent 4 }}
spec:
  selector: {{- include "quorate.nodeLabels" . | nindent 4 }}
  ports:
    - {name: client, port: 2181, targetPort: client}
    {{- if .Values.clientTls.enabled }}
    - {name: client-tls, port: 2281, targetPort: client-tls}
    {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-peers
  labels: {{- include "quorate.labels" . | nindent 4 }}
spec:
  clusterIP: None
  # A pod needs its peers' names in order to become ready.
  publishNotReadyAddresses: true
  selector: {{- include "quorate.nodeLabels" . | nindent 4 }}
  ports:
    - {name: client, port: 2181}
    - {name: quorum, port: 2888}
    - {name: election, port: 3888}
    - {name: agent, port: 8080}
