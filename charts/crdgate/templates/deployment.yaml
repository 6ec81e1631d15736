{{- $ports := ternary .Values.hostNetwork .Values .Values.hostNetwork.enabled -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "crdgate.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: RollingUpdate
    {{- if .Values.hostNetwork.enabled }}
    # A surge pod may find no node with the host ports free.
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
    {{- else }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels:
      {{- include "crdgate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "crdgate.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations:
        checksum/config: {{ include "crdgate.config" . | sha256sum }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ include "crdgate.name" . }}
      terminationGracePeriodSeconds: 45
      securityContext:
        {{- include "crdgate.podSecurity" . | nindent 8 }}
      {{- if .Values.hostNetwork.enabled }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- range $key, $value := dict "imagePullSecrets" .Values.image.pullSecrets | merge (pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity") }}
      {{- if $value }}{{ dict $key $value | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      topologySpreadConstraints:
        {{- include "crdgate.topologySpread" . | nindent 8 }}
      containers:
        - name: crdgate
          image: {{ include "crdgate.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --cluster
            - --config=/etc/crdgate/config.yaml
            - --listen={{ .Values.listenAddress }}:{{ $ports.port }}
            - --ops-listen={{ .Values.listenAddress }}:{{ $ports.opsPort }}
            - --shutdown-delay={{ .Values.shutdownDelay }}
            - --log-level={{ .Values.logLevel }}
            - --tls-secret={{ .Release.Namespace }}/{{ include "crdgate.secret" . }}
            {{- if ne .Values.tls.mode "certManager" }}
            - --tls-inject-ca={{ include "crdgate.name" . }}
            {{- end }}
            {{- if eq .Values.tls.mode "selfManaged" }}
            - --tls-issue-for={{ include "crdgate.host" . }}
            - --tls-lifetime={{ .Values.tls.lifetime }}
            - --tls-ca-lifetime={{ .Values.tls.caLifetime }}
            {{- end }}
            {{- with .Values.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with .Values.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: https, containerPort: {{ $ports.port }}}
            - {name: ops, containerPort: {{ $ports.opsPort }}}
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- include "crdgate.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/crdgate, readOnly: true}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "crdgate.name" . }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
