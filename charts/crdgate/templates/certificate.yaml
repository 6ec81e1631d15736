{{- $name := include "crdgate.name" . -}}
{{- if eq .Values.tls.mode "selfManaged" }}
# Empty here and filled by crdgate, which then needs no right to create Secrets.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "crdgate.secret" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "crdgate.labels" . | nindent 4 }}
type: Opaque
{{- else if eq .Values.tls.mode "certManager" }}
{{- range $key := ternary (list "lifetime" "caLifetime") (list "lifetime") (empty .Values.tls.issuerRef) }}
{{- if lt (get $.Values.tls $key | include "crdgate.milliseconds" | atoi) 3600000 }}
{{- fail (printf "tls.%s must be at least 1h, which is cert-manager's minimum" $key) }}
{{- end }}
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
spec:
  secretName: {{ include "crdgate.secret" . }}
  dnsNames: [{{ include "crdgate.host" . }}]
  duration: {{ .Values.tls.lifetime }}
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef:
    {{- .Values.tls.issuerRef | default (dict "name" $name "kind" "Issuer") | toYaml | nindent 4 }}
{{- if not .Values.tls.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: {{ .Values.tls.caLifetime }}
  # With its key kept, a renewed authority still vouches for the certificate in use.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-root, kind: Issuer}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-root
  namespace: {{ .Release.Namespace | quote }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
