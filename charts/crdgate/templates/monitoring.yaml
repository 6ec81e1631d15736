{{- $name := include "crdgate.name" . -}}
{{- $own := printf "namespace=%q, service=%q" .Release.Namespace $name -}}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "crdgate.selector" . | nindent 6 }}
  endpoints:
    - {port: ops, path: /metrics}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: crdgate
      rules:
        - alert: CrdgateFailingOpen
          # A counter appears with its first count, which increase() cannot see.
          expr: >-
            increase(apiserver_admission_webhook_fail_open_count{name=~".*crdgate.dev"}[10m]) > 0
            or (apiserver_admission_webhook_fail_open_count{name=~".*crdgate.dev"}
            unless apiserver_admission_webhook_fail_open_count offset 10m)
          labels: {severity: warning}
          annotations: {summary: "The API server could not call crdgate, and admitted writes unchecked."}
        - alert: CrdgateDown
          expr: absent(up{ {{- $own -}} } == 1)
          for: 5m
          labels: {severity: {{ ternary "critical" "warning" (eq .Values.webhook.failurePolicy "Fail") }}}
          annotations: {summary: No crdgate replica is up.}
        - alert: CrdgateCertificateExpiring
          expr: (crdgate_certificate_expiry_timestamp_seconds{ {{- $own -}} } > 0) - time() < 7 * 86400
          for: 15m
          labels: {severity: warning}
          annotations: {summary: The webhook's certificate expires within a week and has not been renewed.}
        - alert: CrdgateWatchDown
          expr: crdgate_watch_connected{ {{- $own -}} } == 0
          for: 10m
          labels: {severity: warning}
          annotations: {summary: crdgate is judging from an old or incomplete picture of the cluster.}
        - alert: CrdgateOverloaded
          expr: sum(rate(crdgate_requests_total{ {{- $own }}, result="unavailable"}[5m])) > 0
          for: 5m
          labels: {severity: warning}
          annotations: {summary: crdgate is turning reviews away or missing their deadlines.}
        - alert: CrdgateRuleFailing
          expr: crdgate_rule_failures_total{ {{- $own -}} } > 0
          labels: {severity: info}
          annotations: {summary: A rule failed on an object and was skipped. This is a bug in crdgate.}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (dict) .Values.monitoring.labels (dict "grafana_dashboard" "1") | toYaml | nindent 4 }}
data:
  crdgate.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
