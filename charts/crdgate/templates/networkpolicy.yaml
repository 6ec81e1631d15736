{{- if (.Values.networkPolicy).enabled }}
{{- $policy := .Values.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "crdgate.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # No selector matches the API server, and under Cilium no ipBlock does either. Hence ports alone.
  ingress:
    - ports: [{port: {{ .Values.port }}, protocol: TCP}]
      {{- with $policy.webhookFrom }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{port: {{ .Values.opsPort }}, protocol: TCP}]
      {{- with $policy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
  egress:
    - ports:
        {{- range $policy.apiServerPorts | default (list 443 6443) }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
    # Some clusters give pods the API server by name.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
{{- end }}
