apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "crdgate.config" . | nindent 4 }}
