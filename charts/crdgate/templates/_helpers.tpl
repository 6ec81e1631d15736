{{- define "crdgate.name" -}}
{{- ternary .Release.Name (printf "%s-crdgate" .Release.Name) (contains "crdgate" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{- define "crdgate.selector" -}}
app.kubernetes.io/name: crdgate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "crdgate.labels" -}}
{{ include "crdgate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end -}}

{{/* The name, namespace and labels of a namespaced object. */}}
{{- define "crdgate.metadata" -}}
name: {{ include "crdgate.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "crdgate.labels" . | nindent 2 }}
{{- end -}}

{{- define "crdgate.image" -}}
{{- if .Values.image.digest -}}
{{ .Values.image.repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end -}}

{{- define "crdgate.host" -}}
{{ include "crdgate.name" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "crdgate.secret" -}}
{{- if eq .Values.tls.mode "existingSecret" -}}
{{ required "tls.mode existingSecret needs tls.secretName" .Values.tls.secretName }}
{{- else if eq .Values.tls.mode "certManager" -}}
{{ include "crdgate.name" . }}-issued
{{- else -}}
{{ include "crdgate.name" . }}-tls
{{- end -}}
{{- end -}}

{{/* The matched resources, by group. */}}
{{- define "crdgate.resources" -}}
{{- $all := dict -}}
{{- range $set := list .Values.webhook.resources .Values.webhook.extraResources -}}
{{- range $group, $names := $set -}}
{{- if $names -}}
{{- $_ := set $all $group (concat (get $all $group | default list) $names | uniq) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- toYaml $all -}}
{{- end -}}

{{- define "crdgate.config" -}}
{{- $groups := concat (keys .Values.webhook.resources .Values.webhook.extraResources) (.Values.config.groups | default list) -}}
{{- $config := set (deepCopy .Values.config) "groups" ($groups | uniq | sortAlpha) -}}
{{- /* The default is here and not in values.yaml, which `helm upgrade --reuse-values` does not read. */ -}}
{{- $usual := list "kube-system" "calico-system" "cilium" "cilium-system" "envoy-gateway-system" "ingress-nginx" "traefik" "traefik-system" -}}
{{- with ternary $config.controllerNamespaces $usual (kindIs "slice" $config.controllerNamespaces) -}}
{{- $_ := set $config "controllerNamespaces" (append . $.Values.webhook.ciliumNamespace | compact | uniq) -}}
{{- end -}}
{{- toYaml $config -}}
{{- end -}}

{{/* RBAC rules for the neighbours that cross-object rules read. Takes the root and the verbs. */}}
{{- define "crdgate.neighbourRules" -}}
{{- $root := first . -}}
{{- $verbs := last . -}}
{{- $config := include "crdgate.config" $root | fromYaml -}}
{{- $watched := $root.Files.Get "files/watched.yaml" | fromYaml -}}
{{- $sets := list $watched.always -}}
{{- if ne (toString ($config.watch).workloads) "false" -}}
{{- $sets = append $sets $watched.withWorkloads -}}
{{- end -}}
{{- range $group, $resources := $watched.guarded -}}
{{- if has $group $config.groups }}{{ $sets = append $sets (dict $group $resources) }}{{ end -}}
{{- end -}}
{{- if ($config.watch).secrets }}{{ $sets = append $sets (dict "" (list "secrets")) }}{{ end -}}
{{- if ($config.watch).configMaps }}{{ $sets = append $sets (dict "" (list "configmaps")) }}{{ end -}}
{{- $rules := list -}}
{{- range $set := $sets -}}
{{- range $group, $resources := $set -}}
{{- $rules = append $rules (dict "apiGroups" (list $group) "resources" $resources "verbs" $verbs) -}}
{{- end -}}
{{- end -}}
{{- toYaml $rules -}}
{{- end -}}

{{/* Takes two maps. Each key of the second replaces that of the first, and a null removes it. */}}
{{- define "crdgate.overlay" -}}
{{- $result := first . -}}
{{- range $key, $value := last . -}}
{{- $_ := set $result $key $value -}}
{{- if kindIs "invalid" $value }}{{ $_ := unset $result $key }}{{ end -}}
{{- end -}}
{{- toYaml $result -}}
{{- end -}}

{{- define "crdgate.podSecurity" -}}
{{- $defaults := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") -}}
{{- include "crdgate.overlay" (list $defaults .Values.podSecurityContext) -}}
{{- end -}}

{{- define "crdgate.containerSecurity" -}}
{{- $defaults := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true -}}
{{- $_ := set $defaults "capabilities" (dict "drop" (list "ALL")) -}}
{{- include "crdgate.overlay" (list $defaults .Values.securityContext) -}}
{{- end -}}

{{- define "crdgate.topologySpread" -}}
{{- $defaults := list -}}
{{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" -}}
{{- $defaults = append $defaults (dict "topologyKey" . "maxSkew" 1 "whenUnsatisfiable" "ScheduleAnyway") -}}
{{- end -}}
{{- $ownPods := dict "matchLabels" (include "crdgate.selector" . | fromYaml) -}}
{{- $constraints := deepCopy (.Values.topologySpreadConstraints | default $defaults) -}}
{{- range $constraints -}}
{{- $_ := set . "labelSelector" (.labelSelector | default $ownPods) -}}
{{- end -}}
{{- toYaml $constraints -}}
{{- end -}}

{{/* What all hooks share. There is no caBundle: crdgate or cert-manager keeps it, and a GitOps tool would fight them. */}}
{{- define "crdgate.call" -}}
admissionReviewVersions: [v1]
sideEffects: None
matchPolicy: Equivalent
clientConfig:
  service:
    name: {{ include "crdgate.name" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
    port: {{ .root.Values.service.port }}
    path: {{ .path }}
{{- with .root.Values.webhook.objectSelector }}
objectSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{- define "crdgate.notABypassUser" -}}
{{- $cilium := printf "system:serviceaccount:%s:" .Values.webhook.ciliumNamespace -}}
- name: not-a-bypass-user
  expression: {{ printf "!(request.userInfo.username in %s)" (concat (list (print $cilium "cilium") (print $cilium "cilium-operator")) .Values.webhook.bypassUsers | toJson) | squote }}
{{- end -}}

{{/* Takes the CEL name of the object that carries the label. */}}
{{- define "crdgate.breaksGlass" -}}
(has({{ . }}.metadata.labels) && 'crdgate.dev/break-glass' in {{ . }}.metadata.labels && {{ . }}.metadata.labels['crdgate.dev/break-glass'] == 'true')
{{- end -}}

{{/* Takes the root, and the CEL that says whether the object carries the label. */}}
{{- define "crdgate.notBreakGlass" -}}
{{- $allowed := .root.Values.webhook.breakGlass | default dict -}}
{{- $breaks := .labelled -}}
{{- if or $allowed.users $allowed.groups -}}
{{- $user := printf "request.userInfo.username in %s" ($allowed.users | default list | toJson) -}}
{{- $group := printf "has(request.userInfo.groups) && request.userInfo.groups.exists(group, group in %s)" ($allowed.groups | default list | toJson) -}}
{{- $breaks = printf "(%s && (%s || %s))" $breaks $user $group -}}
{{- end -}}
- name: not-break-glass
  expression: {{ print "!" $breaks | quote }}
{{- end -}}

{{/* Secrets and ConfigMaps are never matched, so their content never leaves the API server. */}}
{{- define "crdgate.impactHook" -}}
{{- $selector := deepCopy (.Values.webhook.namespaceSelector | default dict) -}}
{{- $notSystem := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" (list "kube-system") -}}
{{- $_ := set $selector "matchExpressions" (append ($selector.matchExpressions | default list) $notSystem) -}}
{{ include "crdgate.call" (dict "root" . "path" "/validate/impact") }}
timeoutSeconds: {{ .Values.webhook.impactTimeoutSeconds | default 2 }}
namespaceSelector:
  {{- toYaml $selector | nindent 2 }}
matchConditions:
  {{- include "crdgate.notABypassUser" . | nindent 2 }}
  {{- $labelled := printf "(request.operation == 'DELETE' ? %s : %s)" (include "crdgate.breaksGlass" "oldObject") (include "crdgate.breaksGlass" "object") }}
  {{- include "crdgate.notBreakGlass" (dict "root" . "labelled" $labelled) | nindent 2 }}
rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE, UPDATE, DELETE]
    resources: [services]
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [UPDATE, DELETE]
    resources: [namespaces]
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    operations: [CREATE, UPDATE, DELETE]
    resources: [networkpolicies{{ if .Values.webhook.ingress }}, ingresses, ingressclasses{{ end }}]
  - apiGroups: [policy.networking.k8s.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE, DELETE]
    resources: [adminnetworkpolicies, baselineadminnetworkpolicies, clusternetworkpolicies]
  {{- range $group, $names := include "crdgate.resources" . | fromYaml }}
  - apiGroups: [{{ $group }}]
    apiVersions: ["*"]
    operations: [DELETE]
    resources:
      {{- toYaml $names | nindent 6 }}
  {{- end }}
{{- end -}}

{{/* The validating and the mutating hook. */}}
{{- define "crdgate.hook" -}}
{{- $hook := .root.Values.webhook -}}
{{ include "crdgate.call" . }}
timeoutSeconds: {{ $hook.timeoutSeconds }}
{{- with $hook.namespaceSelector }}
namespaceSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
matchConditions:
  {{- include "crdgate.notABypassUser" .root | nindent 2 }}
  {{- include "crdgate.notBreakGlass" (dict "root" .root "labelled" (include "crdgate.breaksGlass" "object")) | nindent 2 }}
  - name: not-releasing-a-deleted-object
    expression: "!(request.operation == 'UPDATE' && has(oldObject.metadata.deletionTimestamp) && has(oldObject.metadata.finalizers) && (!has(object.metadata.finalizers) || size(object.metadata.finalizers) < size(oldObject.metadata.finalizers)))"
rules:
  {{- range $group, $names := include "crdgate.resources" .root | fromYaml }}
  - apiGroups: [{{ $group }}]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      {{- toYaml $names | nindent 6 }}
  {{- end }}
{{- end -}}

{{- define "crdgate.hookMetadata" -}}
name: {{ include "crdgate.name" . }}
labels:
  {{- include "crdgate.labels" . | nindent 2 }}
{{- if eq .Values.tls.mode "certManager" }}
annotations:
  cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ include "crdgate.name" . }}
{{- end }}
{{- end -}}

{{/* A duration such as 1h30m, in milliseconds. */}}
{{- define "crdgate.milliseconds" -}}
{{- $units := dict "ms" 1 "s" 1000 "m" 60000 "h" 3600000 -}}
{{- $total := 0 -}}
{{- range regexFindAll "[0-9]+[a-z]+" . -1 -}}
{{- $total = add $total (mul (regexFind "[0-9]+" . | atoi) (get $units (regexFind "[a-z]+" .))) -}}
{{- end -}}
{{- $total -}}
{{- end -}}
