{{- if not .Values.existingSecret }}
{{- $name := include "quorate.name" . }}
{{- /* Whatever the Secret holds already is kept, since pods with different secrets could not work together. */}}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
{{- $ca := dict }}
{{- if hasKey $kept "ca.key" }}
{{- $ca = buildCustomCert (get $kept "ca.crt") (get $kept "ca.key") }}
{{- else }}
{{- $ca = genCAWithKey (printf "%s authority" $name) 7300 (genPrivateKey "ecdsa") }}
{{- end }}
{{- $service := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $peers := printf "*.%s-peers.%s.svc" $name .Release.Namespace }}
{{- $names := list $peers $service (printf "%s.%s" $name .Release.Namespace) $name }}
{{- /* A new clusterDomain needs a new certificate. It also has the old names, which running pods still go by. */}}
{{- $covered := get $kept "domains" | b64dec | splitList " " | compact }}
{{- $domains := append $covered .Values.clusterDomain | uniq }}
{{- range $domains }}
{{- $names = concat $names (list (printf "%s.%s" $peers .) (printf "%s.%s" $service .)) }}
{{- end }}
{{- $node := genSignedCertWithKey $name nil $names 3650 $ca (genPrivateKey "ecdsa") }}
{{- /* Helm writes a P-256 key as SEC 1, which always has 121 bytes. This header makes it PKCS#8, as Java needs. */}}
{{- $sec1 := regexReplaceAll "-----[A-Z ]+-----|\\s" $node.Key "" | b64dec }}
{{- $pkcs8 := print (b64dec "MIGTAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBHk=") $sec1 | b64enc | wrapWith 64 "\n" }}
{{- $pem := printf "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n%s" $pkcs8 $node.Cert }}
{{- $backup := get $kept "backup.token" | b64dec | default (randAlphaNum 48) }}
{{- $tokens := printf "[tokens]\nadmin admin %s\nbackup backup %s\n" (randAlphaNum 48) $backup }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "quorate.labels" . | nindent 4 }}
  annotations:
    # The volumes outlast the release too.
    helm.sh/resource-policy: keep
data:
  token: {{ get $kept "token" | default (b64enc $tokens) }}
  backup.token: {{ b64enc $backup }}
  session.secret: {{ get $kept "session.secret" | default (randAlphaNum 48 | b64enc) }}
  ca.crt: {{ get $kept "ca.crt" | default (b64enc $ca.Cert) }}
  ca.key: {{ b64enc $ca.Key }}
  tls-combined.pem: {{ has .Values.clusterDomain $covered | ternary (get $kept "tls-combined.pem") "" | default (b64enc $pem) }}
  domains: {{ join " " $domains | b64enc }}
{{- end }}
