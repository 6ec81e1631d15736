apiVersion: v1
kind: Service
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "crdgate.selector" . | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.service.port }}, targetPort: https}
    - {name: ops, port: {{ .Values.opsPort }}, targetPort: ops}
