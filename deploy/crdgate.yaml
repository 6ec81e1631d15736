# Made by scripts/render-deploy. Edit the chart, not this file.
---
# Source: crdgate/templates/poddisruptionbudget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: crdgate
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: crdgate
      app.kubernetes.io/instance: "crdgate"
---
# Source: crdgate/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: crdgate
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
---
# Source: crdgate/templates/certificate.yaml
# Empty here and filled by crdgate, which then needs no right to create Secrets.
apiVersion: v1
kind: Secret
metadata:
  name: crdgate-tls
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
type: Opaque
---
# Source: crdgate/templates/configmap.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: crdgate
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
data:
  config.yaml: |
    controllerNamespaces:
    - kube-system
    - calico-system
    - cilium
    - cilium-system
    - envoy-gateway-system
    - ingress-nginx
    - traefik
    - traefik-system
    groups:
    - cilium.io
    - gateway.envoyproxy.io
    - gateway.networking.k8s.io
    - gateway.networking.x-k8s.io
    - lb.kilic.dev
    rules:
      schema: warning
    warnOnly: false
    watch:
      configMaps: false
      secrets: false
      workloads: true
---
# Source: crdgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: crdgate
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  # The neighbours that cross-object rules read.
  - apiGroups:
    - ""
    resources:
    - namespaces
    - services
    verbs:
    - list
    - watch
  - apiGroups:
    - networking.k8s.io
    resources:
    - ingressclasses
    - ingresses
    - networkpolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - policy.networking.k8s.io
    resources:
    - adminnetworkpolicies
    - baselineadminnetworkpolicies
    - clusternetworkpolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
    - watch
  - apiGroups:
    - admissionregistration.k8s.io
    resources:
    - mutatingwebhookconfigurations
    - validatingwebhookconfigurations
    verbs:
    - list
    - watch
  - apiGroups:
    - apiregistration.k8s.io
    resources:
    - apiservices
    verbs:
    - list
    - watch
  - apiGroups:
    - apps
    resources:
    - daemonsets
    - deployments
    - statefulsets
    verbs:
    - list
    - watch
  - apiGroups:
    - batch
    resources:
    - cronjobs
    - jobs
    verbs:
    - list
    - watch
  - apiGroups:
    - discovery.k8s.io
    resources:
    - endpointslices
    verbs:
    - list
    - watch
  - apiGroups:
    - cilium.io
    resources:
    - ciliumbgpadvertisements
    - ciliumbgpclusterconfigs
    - ciliumbgpnodeconfigoverrides
    - ciliumbgppeerconfigs
    - ciliumcidrgroups
    - ciliumclusterwideenvoyconfigs
    - ciliumclusterwidenetworkpolicies
    - ciliumenvoyconfigs
    - ciliuml2announcementpolicies
    - ciliumloadbalancerippools
    - ciliumlocalredirectpolicies
    - ciliumnetworkpolicies
    - ciliumpodippools
    verbs:
    - list
    - watch
  - apiGroups:
    - gateway.envoyproxy.io
    resources:
    - backends
    - backendtrafficpolicies
    - clienttrafficpolicies
    - envoyextensionpolicies
    - envoypatchpolicies
    - envoyproxies
    - httproutefilters
    - securitypolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - gateway.networking.k8s.io
    resources:
    - backendlbpolicies
    - backendtlspolicies
    - gatewayclasses
    - gateways
    - grpcroutes
    - httproutes
    - listenersets
    - referencegrants
    - tcproutes
    - tlsroutes
    - udproutes
    verbs:
    - list
    - watch
  - apiGroups:
    - gateway.networking.x-k8s.io
    resources:
    - xbackendtrafficpolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - lb.kilic.dev
    resources:
    - upstreams
    verbs:
    - list
    - watch
  # The controllers' switches.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cilium-config, envoy-gateway-config]
    verbs: [list, watch]
  # To keep caBundle right.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    resourceNames: [crdgate]
    verbs: [list, watch, patch]
---
# Source: crdgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: crdgate
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: crdgate}
subjects:
  - {kind: ServiceAccount, name: crdgate, namespace: "crdgate"}
---
# Source: crdgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: crdgate
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [crdgate-tls]
    verbs: [list, watch, patch]
---
# Source: crdgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: crdgate
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: crdgate}
subjects:
  - {kind: ServiceAccount, name: crdgate, namespace: "crdgate"}
---
# Source: crdgate/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: crdgate
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: ops, port: 8080, targetPort: ops}
---
# Source: crdgate/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: crdgate
  namespace: "crdgate"
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: crdgate
      app.kubernetes.io/instance: "crdgate"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: crdgate
        app.kubernetes.io/instance: "crdgate"
        app.kubernetes.io/version: "0.1.0"
      annotations:
        checksum/config: 615eb9dec48929b843d9bb0f68673bb62bfc04ef25710e4a976a2cc0cfd0eb46
    spec:
      serviceAccountName: crdgate
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: crdgate
              app.kubernetes.io/name: crdgate
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/instance: crdgate
              app.kubernetes.io/name: crdgate
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      containers:
        - name: crdgate
          image: "localhost/crdgate:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --cluster
            - --config=/etc/crdgate/config.yaml
            - --listen=0.0.0.0:10250
            - --ops-listen=0.0.0.0:8080
            - --shutdown-delay=5s
            - --log-level=info
            - --tls-secret=crdgate/crdgate-tls
            - --tls-inject-ca=crdgate
            - --tls-issue-for=crdgate.crdgate.svc
            - --tls-lifetime=2160h
            - --tls-ca-lifetime=43800h
          ports:
            - {name: https, containerPort: 10250}
            - {name: ops, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: config, mountPath: /etc/crdgate, readOnly: true}
      volumes:
        - name: config
          configMap:
            name: crdgate
---
# Source: crdgate/templates/webhooks.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: crdgate
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
webhooks:
  - name: mutate.crdgate.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    clientConfig:
      service:
        name: crdgate
        namespace: "crdgate"
        port: 443
        path: /mutate/managed-fields
    timeoutSeconds: 3
    matchConditions:
      - name: not-a-bypass-user
        expression: '!(request.userInfo.username in ["system:serviceaccount:kube-system:cilium","system:serviceaccount:kube-system:cilium-operator","system:serviceaccount:kube-system:generic-garbage-collector"])'
      - name: not-break-glass
        expression: "!(has(object.metadata.labels) && 'crdgate.dev/break-glass' in object.metadata.labels && object.metadata.labels['crdgate.dev/break-glass'] == 'true')"
      - name: not-releasing-a-deleted-object
        expression: "!(request.operation == 'UPDATE' && has(oldObject.metadata.deletionTimestamp) && has(oldObject.metadata.finalizers) && (!has(object.metadata.finalizers) || size(object.metadata.finalizers) < size(oldObject.metadata.finalizers)))"
    rules:
      - apiGroups: [cilium.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - ciliumbgpadvertisements
          - ciliumbgpclusterconfigs
          - ciliumbgpnodeconfigoverrides
          - ciliumbgppeerconfigs
          - ciliumbgppeeringpolicies
          - ciliumcidrgroups
          - ciliumclusterwideenvoyconfigs
          - ciliumclusterwidenetworkpolicies
          - ciliumegressgatewaypolicies
          - ciliumenvoyconfigs
          - ciliumgatewayclassconfigs
          - ciliuml2announcementpolicies
          - ciliumloadbalancerippools
          - ciliumlocalredirectpolicies
          - ciliumnetworkpolicies
          - ciliumnodeconfigs
          - ciliumpodippools
      - apiGroups: [gateway.envoyproxy.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - backends
          - backendtrafficpolicies
          - clienttrafficpolicies
          - envoyextensionpolicies
          - envoypatchpolicies
          - envoyproxies
          - httproutefilters
          - securitypolicies
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - backendlbpolicies
          - backendtlspolicies
          - gatewayclasses
          - gateways
          - grpcroutes
          - httproutes
          - listenersets
          - referencegrants
          - tcproutes
          - tlsroutes
          - udproutes
      - apiGroups: [gateway.networking.x-k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - xbackends
          - xbackendtrafficpolicies
          - xlistenersets
          - xmeshes
      - apiGroups: [lb.kilic.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - loadbalancers
          - upstreams
---
# Source: crdgate/templates/webhooks.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: crdgate
  labels:
    app.kubernetes.io/name: crdgate
    app.kubernetes.io/instance: "crdgate"
    app.kubernetes.io/version: "0.1.0"
webhooks:
  - name: validate.crdgate.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    clientConfig:
      service:
        name: crdgate
        namespace: "crdgate"
        port: 443
        path: /validate
    timeoutSeconds: 3
    matchConditions:
      - name: not-a-bypass-user
        expression: '!(request.userInfo.username in ["system:serviceaccount:kube-system:cilium","system:serviceaccount:kube-system:cilium-operator","system:serviceaccount:kube-system:generic-garbage-collector"])'
      - name: not-break-glass
        expression: "!(has(object.metadata.labels) && 'crdgate.dev/break-glass' in object.metadata.labels && object.metadata.labels['crdgate.dev/break-glass'] == 'true')"
      - name: not-releasing-a-deleted-object
        expression: "!(request.operation == 'UPDATE' && has(oldObject.metadata.deletionTimestamp) && has(oldObject.metadata.finalizers) && (!has(object.metadata.finalizers) || size(object.metadata.finalizers) < size(oldObject.metadata.finalizers)))"
    rules:
      - apiGroups: [cilium.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - ciliumbgpadvertisements
          - ciliumbgpclusterconfigs
          - ciliumbgpnodeconfigoverrides
          - ciliumbgppeerconfigs
          - ciliumbgppeeringpolicies
          - ciliumcidrgroups
          - ciliumclusterwideenvoyconfigs
          - ciliumclusterwidenetworkpolicies
          - ciliumegressgatewaypolicies
          - ciliumenvoyconfigs
          - ciliumgatewayclassconfigs
          - ciliuml2announcementpolicies
          - ciliumloadbalancerippools
          - ciliumlocalredirectpolicies
          - ciliumnetworkpolicies
          - ciliumnodeconfigs
          - ciliumpodippools
      - apiGroups: [gateway.envoyproxy.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - backends
          - backendtrafficpolicies
          - clienttrafficpolicies
          - envoyextensionpolicies
          - envoypatchpolicies
          - envoyproxies
          - httproutefilters
          - securitypolicies
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - backendlbpolicies
          - backendtlspolicies
          - gatewayclasses
          - gateways
          - grpcroutes
          - httproutes
          - listenersets
          - referencegrants
          - tcproutes
          - tlsroutes
          - udproutes
      - apiGroups: [gateway.networking.x-k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - xbackends
          - xbackendtrafficpolicies
          - xlistenersets
          - xmeshes
      - apiGroups: [lb.kilic.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - loadbalancers
          - upstreams
  - name: impact.crdgate.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    clientConfig:
      service:
        name: crdgate
        namespace: "crdgate"
        port: 443
        path: /validate/impact
    timeoutSeconds: 2
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
    matchConditions:
      - name: not-a-bypass-user
        expression: '!(request.userInfo.username in ["system:serviceaccount:kube-system:cilium","system:serviceaccount:kube-system:cilium-operator","system:serviceaccount:kube-system:generic-garbage-collector"])'
      - name: not-break-glass
        expression: "!(request.operation == 'DELETE' ? (has(oldObject.metadata.labels) && 'crdgate.dev/break-glass' in oldObject.metadata.labels && oldObject.metadata.labels['crdgate.dev/break-glass'] == 'true') : (has(object.metadata.labels) && 'crdgate.dev/break-glass' in object.metadata.labels && object.metadata.labels['crdgate.dev/break-glass'] == 'true'))"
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
        resources: [networkpolicies]
      - apiGroups: [policy.networking.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [adminnetworkpolicies, baselineadminnetworkpolicies, clusternetworkpolicies]
      - apiGroups: [cilium.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources:
          - ciliumbgpadvertisements
          - ciliumbgpclusterconfigs
          - ciliumbgpnodeconfigoverrides
          - ciliumbgppeerconfigs
          - ciliumbgppeeringpolicies
          - ciliumcidrgroups
          - ciliumclusterwideenvoyconfigs
          - ciliumclusterwidenetworkpolicies
          - ciliumegressgatewaypolicies
          - ciliumenvoyconfigs
          - ciliumgatewayclassconfigs
          - ciliuml2announcementpolicies
          - ciliumloadbalancerippools
          - ciliumlocalredirectpolicies
          - ciliumnetworkpolicies
          - ciliumnodeconfigs
          - ciliumpodippools
      - apiGroups: [gateway.envoyproxy.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources:
          - backends
          - backendtrafficpolicies
          - clienttrafficpolicies
          - envoyextensionpolicies
          - envoypatchpolicies
          - envoyproxies
          - httproutefilters
          - securitypolicies
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources:
          - backendlbpolicies
          - backendtlspolicies
          - gatewayclasses
          - gateways
          - grpcroutes
          - httproutes
          - listenersets
          - referencegrants
          - tcproutes
          - tlsroutes
          - udproutes
      - apiGroups: [gateway.networking.x-k8s.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources:
          - xbackends
          - xbackendtrafficpolicies
          - xlistenersets
          - xmeshes
      - apiGroups: [lb.kilic.dev]
        apiVersions: ["*"]
        operations: [DELETE]
        resources:
          - loadbalancers
          - upstreams
