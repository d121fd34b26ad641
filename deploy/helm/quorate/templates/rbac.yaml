{{- $name := include "quorate.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}-hooks
  labels: {{- include "quorate.labels" . | nindent 4 }}
---
# Helm sets the replicas, so the hooks need no right to change the StatefulSet.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-hooks
  labels: {{- include "quorate.labels" . | nindent 4 }}
rules:
  - apiGroups: [apps]
    resources: [statefulsets]
    resourceNames: [{{ quote $name }}]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  {{- $pods := list }}
  {{- range until (add .Values.voters .Values.observers | int) }}
  {{- $pods = append $pods (printf "%s-%d" $name .) }}
  {{- end }}
  - apiGroups: [""]
    resources: [pods]
    resourceNames: {{ toJson $pods }}
    verbs: [delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    resourceNames: {{ toJson $pods }}
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-hooks
  labels: {{- include "quorate.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-hooks}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-hooks, namespace: {{ quote .Release.Namespace }}}
