apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "crdgate.hookMetadata" . | nindent 2 }}
webhooks:
  - name: validate.crdgate.dev
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    {{- include "crdgate.hook" (dict "root" . "path" "/validate") | nindent 4 }}
{{- /* `helm upgrade --reuse-values` from a release without this value leaves it unset, which means on. */}}
{{- if ne (toString .Values.webhook.impact) "false" }}
  - name: impact.crdgate.dev
    failurePolicy: Ignore
    {{- include "crdgate.impactHook" . | nindent 4 }}
{{- end }}
{{- if .Values.webhook.mutate }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "crdgate.hookMetadata" . | nindent 2 }}
webhooks:
  - name: mutate.crdgate.dev
    failurePolicy: Ignore
    {{- include "crdgate.hook" (dict "root" . "path" "/mutate/managed-fields") | nindent 4 }}
{{- end }}
