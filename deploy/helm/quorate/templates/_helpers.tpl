{{/* Short enough for the suffixes that Kubernetes and the hooks add. */}}
{{- define "quorate.name" -}}
{{- if not (regexMatch "^[a-z][a-z0-9-]*$" .Release.Name) }}
{{- fail "the release's name is that of a Service too, so it must start with a letter and have no dots" }}
{{- end }}
{{- contains "quorate" .Release.Name | ternary .Release.Name (printf "%s-quorate" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end }}

{{/* The domain of the pods' host names. */}}
{{- define "quorate.domain" -}}
{{ include "quorate.name" . }}-peers.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}
{{- end }}

{{/* Empty if clients must use TLS. */}}
{{- define "quorate.plaintext" -}}
{{ if or (not .Values.clientTls.enabled) .Values.clientTls.keepPlaintext }}true{{ end }}
{{- end }}

{{/* The client port that the chart's own commands use. */}}
{{- define "quorate.port" -}}
{{ if include "quorate.plaintext" . }}2181{{ else }}2281{{ end }}
{{- end }}

{{- define "quorate.connectString" -}}
{{- range $i := until (min 3 .Values.voters | int) }}
{{- if $i }},{{ end }}{{ include "quorate.name" $ }}-{{ $i }}.{{ include "quorate.domain" $ }}:{{ include "quorate.port" $ }}
{{- end }}
{{- end }}

{{/* What a quorate command needs beside QUORATE_SERVER, with the token of this key. */}}
{{- define "quorate.cliEnv" -}}
- {name: QUORATE_HOME, value: /dev/shm/quorate}
- {name: QUORATE_TOKEN_FILE, value: /secrets/{{ last . }}}
- {name: QUORATE_CA_FILE, value: /secrets/ca.crt}
{{- if not (include "quorate.plaintext" (first .)) }}
- {name: QUORATE_TLS, value: "true"}
- {name: QUORATE_KEY_STORE, value: /secrets/tls-combined.pem}
{{- end }}
{{- end }}

{{/* The files that a quorate command needs, with the token of this key. */}}
{{- define "quorate.cliSecrets" -}}
{{ include "quorate.secrets" (concat . (list "ca.crt") (empty (include "quorate.plaintext" (first .)) | ternary (list "tls-combined.pem") list)) }}
{{- end }}

{{- define "quorate.labels" -}}
app.kubernetes.io/name: quorate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "quorate.nodeLabels" -}}
{{ include "quorate.labels" . }}
app.kubernetes.io/component: node
{{- end }}

{{/* What every pod of the chart has. */}}
{{- define "quorate.pod" -}}
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
{{- with .Values.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- end }}

{{- define "quorate.container" -}}
{{- if regexMatch ":[^/]*$" .Values.image.repository }}
{{- fail "image.repository ends in a tag, which belongs in image.tag" }}
{{- end }}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{ toJson .Values.securityContext }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* The volume with these keys of the Secrets, and no others. */}}
{{- define "quorate.secrets" -}}
{{- $root := first . }}
{{- $plain := $root.Values.existingSecret | default (include "quorate.name" $root) }}
{{- $tls := $root.Values.existingTlsSecret | default $plain -}}
- name: secrets
  projected:
    defaultMode: 288 # 0440
    sources:
      {{- range rest . }}
      - secret:
          name: {{ has . (list "ca.crt" "tls-combined.pem") | ternary $tls $plain | quote }}
          items: [{key: {{ . }}, path: {{ . }}}]
      {{- end }}
{{- end }}

{{/*
Nothing here may depend on the number of pods, or scaling would restart them.
With db.autocreate=false, empty voters found a cluster only when all of them are present and none has a history.
*/}}
{{- define "quorate.zooCfg" -}}
{{- $own := dict
  "dataDir" "/data"
  "dynamicConfigFile" "/data/first-members"
  "reconfigEnabled" true
  "standaloneEnabled" false
  "db.autocreate" false
  "quorumListenOnAllIPs" true
  "agent.port" 8080
  "agent.tokenFile" "/secrets/token"
  "agent.tls.certFile" "/secrets/tls-combined.pem"
  "agent.tls.keyFile" "/secrets/tls-combined.pem"
  "quorate.sessionSecretFile" "/secrets/session.secret"
  "sslQuorum" true
  "ssl.quorum.keyStore.location" "/secrets/tls-combined.pem"
  "ssl.quorum.trustStore.type" "PEM"
  "ssl.quorum.trustStore.location" "/secrets/ca.crt" }}
{{- if .Values.clientTls.enabled }}
{{- $own = merge (dict
  "secureClientPort" 2281
  "ssl.clientAuth" .Values.clientTls.clientAuth
  "ssl.keyStore.location" "/secrets/tls-combined.pem"
  "ssl.trustStore.type" "PEM"
  "ssl.trustStore.location" "/secrets/ca.crt") $own }}
{{- end }}
{{- range $key, $value := $own -}}
{{ $key }}={{ $value }}
{{ end }}
{{- $reserved := "^(server\\.[0-9]+|(client|secureClient)Port(Address)?|dataLogDir|admin\\.(forceHttps|commandURL|serverAddress))$" }}
{{- range $key, $value := .Values.config }}
{{- if not (regexMatch "^[A-Za-z0-9._-]+$" $key) }}
{{- fail (printf "config has the key %q, which is no key of zoo.cfg" $key) }}
{{- end }}
{{- $bare := trimPrefix "zookeeper." $key }}
{{- if or (hasKey $own $bare) (regexMatch $reserved $bare) }}
{{- fail (printf "config.%s cannot be set, because the chart depends on it" $key) }}
{{- end }}
{{- if regexMatch "[\r\n]" (print $value) }}
{{- fail (printf "config.%s must be one line" $key) }}
{{- end }}
{{- $key }}={{ kindIs "float64" $value | ternary (int64 $value) $value }}
{{ end }}
{{- end }}
