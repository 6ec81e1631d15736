{{- if (.Values.audit).enabled }}
{{- $audit := .Values.audit }}
{{- /* A CronJob's name has at most 52 characters. */}}
{{- $name := printf "%s-audit" (include "crdgate.name" . | trunc 46 | trimSuffix "-") }}
{{- /* Not the webhook's labels, or its Service, budget and policy would select these pods. */}}
{{- $labels := set (include "crdgate.labels" . | fromYaml) "app.kubernetes.io/name" "crdgate-audit" }}
{{- $clusterWide := dict "name" $name "labels" $labels }}
{{- $namespaced := dict "name" $name "namespace" .Release.Namespace "labels" $labels }}
{{- $config := include "crdgate.config" . | fromYaml }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $namespaced }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ toJson $clusterWide }}
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list]}
  - {apiGroups: {{ toJson $config.groups }}, resources: ["*"], verbs: [list]}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [list]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cilium-config, envoy-gateway-config], verbs: [list]}
  {{- include "crdgate.neighbourRules" (list . (list "list")) | nindent 2 }}
  - apiGroups: [wgpolicyk8s.io]
    resources: [clusterpolicyreports, policyreports]
    verbs: [list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ toJson $clusterWide }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ toJson $namespaced }}
data:
  # Without warnOnly, so that the reports show what enforcing would refuse.
  config.yaml: |
    {{- omit $config "warnOnly" | toYaml | nindent 4 }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {{ toJson $namespaced }}
spec:
  schedule: {{ $audit.schedule | default "17 * * * *" | quote }}
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: {{ $audit.activeDeadlineSeconds | default 1800 | int }}
      template:
        metadata:
          labels: {{ merge (dict) $labels (.Values.podLabels | default dict) | toJson }}
          annotations: {{ toJson .Values.podAnnotations }}
        spec:
          serviceAccountName: {{ $name }}
          restartPolicy: Never
          securityContext:
            {{- include "crdgate.podSecurity" . | nindent 12 }}
          imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
          nodeSelector: {{ toJson .Values.nodeSelector }}
          tolerations: {{ toJson .Values.tolerations }}
          containers:
            - name: audit
              image: {{ include "crdgate.image" . | quote }}
              imagePullPolicy: {{ .Values.image.pullPolicy }}
              args:
                - audit
                - --config=/etc/crdgate/config.yaml
                - --summary
                - --policy-reports={{ include "crdgate.name" . | replace "." "-" }}
                {{- with $audit.extraArgs }}{{ toYaml . | nindent 16 }}{{ end }}
              env: {{ .Values.extraEnv | default list | toJson }}
              resources: {{ $audit.resources | default .Values.resources | toJson }}
              securityContext:
                {{- include "crdgate.containerSecurity" . | nindent 16 }}
              volumeMounts:
                - {name: config, mountPath: /etc/crdgate, readOnly: true}
                {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 16 }}{{ end }}
          volumes:
            - name: config
              configMap:
                name: {{ $name }}
            {{- with .Values.extraVolumes }}{{ toYaml . | nindent 12 }}{{ end }}
{{- end }}
