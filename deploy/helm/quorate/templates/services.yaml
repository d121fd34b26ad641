{{- $name := include "quorate.name" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "quorate.labels" . | nindent 4 }}
spec:
  selector: {{- include "quorate.nodeLabels" . | nindent 4 }}
  ports:
    {{- if include "quorate.plaintext" . }}
    - {name: client, port: 2181, targetPort: client}
    {{- end }}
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
    - {name: client, port: {{ include "quorate.port" . }}}
    - {name: quorum, port: 2888}
    - {name: election, port: 3888}
    - {name: agent, port: 8080}
