{{- $name := printf "%s-test" (include "crdgate.name" .) -}}
{{- /* A dry run needs the right to create, so these rights exist only while the test runs. */ -}}
{{- $temporary := dict "helm.sh/hook" "test" "helm.sh/hook-weight" "-1" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  annotations: {{ toJson $temporary }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  annotations: {{ toJson $temporary }}
rules:
  - {apiGroups: [cilium.io], resources: [ciliumloadbalancerippools, ciliumnetworkpolicies], verbs: [create]}
  - {apiGroups: [gateway.networking.k8s.io], resources: [gateways], verbs: [create]}
  - {apiGroups: [gateway.envoyproxy.io], resources: [envoyproxies], verbs: [create]}
  - {apiGroups: [lb.kilic.dev], resources: [upstreams], verbs: [create]}
  # Helm before 3.19 leaves these objects behind when the test fails, so the test deletes this one.
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [{{ $name }}], verbs: [delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  annotations: {{ toJson $temporary }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  serviceAccountName: {{ $name }}
  restartPolicy: Never
  securityContext:
    {{- include "crdgate.podSecurity" . | nindent 4 }}
  imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
  nodeSelector: {{ toJson .Values.nodeSelector }}
  tolerations: {{ toJson .Values.tolerations }}
  containers:
    - name: self-test
      image: {{ include "crdgate.image" . | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args: [self-test, "--revoke-role={{ $name }}"]
      env: {{ .Values.extraEnv | default list | toJson }}
      resources: {{ toJson .Values.resources }}
      securityContext:
        {{- include "crdgate.containerSecurity" . | nindent 8 }}
