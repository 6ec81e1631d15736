image:
  # No image is published. Build the Dockerfile, push it, and name it here.
  repository: localhost/crdgate
  # The chart's appVersion when empty.
  tag: ""
  # As in sha256:0123... It wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2

# crdgate's configuration file. docs/configuration.md lists its keys.
config:
  rules:
    # The API server has already enforced the live CRD, so a refusal here could only come from a stale snapshot.
    schema: warning
  # For a first rollout: report everything, refuse and change nothing.
  warnOnly: false
  # To end a rollout in steps, list the namespaces that warnOnly no longer applies to.
  # enforceNamespaces: [shop, team-*]
  # Only here are workloads and ConfigMaps believed about a controller's version and switches.
  # List no namespace that a tenant can write to. webhook.ciliumNamespace is added.
  # controllerNamespaces: [kube-system, calico-system, cilium, cilium-system, envoy-gateway-system, ingress-nginx, traefik, traefik-system]
  watch:
    # Each adds cluster-wide list and watch rights. crdgate asks for metadata only, but RBAC cannot hold it to that.
    secrets: false
    configMaps: false
    # Workloads, Nodes and EndpointSlices, for the traffic rules. A pod template can hold a secret
    # in its env; crdgate keeps only labels, ports and addresses.
    workloads: true

webhook:
  # For the validating hook. The mutating hook always fails open.
  failurePolicy: Ignore
  timeoutSeconds: 3
  # Move managedFields off deprecated apiVersions.
  mutate: true
  # A third hook, for deletes, Services, Namespaces and NetworkPolicies, that says what they would
  # break. It always fails open.
  impact: true
  impactTimeoutSeconds: 2
  # Send Ingresses and IngressClasses to that hook too. Their rules only warn.
  ingress: false
  # These two limit every hook.
  namespaceSelector: {}
  objectSelector: {}
  # Whose writes the label crdgate.dev/break-glass=true lets past. Anyone's while both are empty.
  breakGlass:
    users: []
    groups: []
  # Where Cilium runs. Its agent and operator skip every hook, even while crdgate is down.
  ciliumNamespace: kube-system
  # Other users who skip every hook.
  bypassUsers:
    - system:serviceaccount:kube-system:generic-garbage-collector
  # What people write. Never add what Cilium writes in order to start: CiliumNode, CiliumEndpoint,
  # CiliumEndpointSlice, CiliumIdentity or CiliumBGPNodeConfig.
  resources:
    cilium.io:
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
    gateway.envoyproxy.io:
      - backends
      - backendtrafficpolicies
      - clienttrafficpolicies
      - envoyextensionpolicies
      - envoypatchpolicies
      - envoyproxies
      - httproutefilters
      - securitypolicies
    gateway.networking.k8s.io:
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
    gateway.networking.x-k8s.io:
      - xbackends
      - xbackendtrafficpolicies
      - xlistenersets
      - xmeshes
    lb.kilic.dev:
      - loadbalancers
      - upstreams
  # Added to the above, by group, as in {example.com: [widgets]}. Their CRDs are watched too.
  extraResources: {}

tls:
  # selfManaged, certManager or existingSecret.
  mode: selfManaged
  # selfManaged and certManager: how long a certificate and its authority last. At least 1h for certManager.
  lifetime: 2160h
  caLifetime: 43800h
  # certManager: your own issuer, as in {name: corp, kind: ClusterIssuer}. The chart makes one when empty.
  issuerRef: {}
  # existingSecret: a Secret in the release's namespace, with tls.crt, tls.key and ca.crt.
  secretName: ""

# The one port that private GKE clusters open to pods, besides 443.
port: 10250
opsPort: 8080
# "[::]" in an IPv6 cluster.
listenAddress: 0.0.0.0
service:
  port: 443

# For API servers that cannot reach pod addresses, such as EKS with a Cilium overlay. The kubelet holds
# 10250 on the host, hence other ports. The namespace must allow privileged Pod Security.
hostNetwork:
  enabled: false
  port: 10350
  opsPort: 10351

# Endpoints are removed some time after SIGTERM. Keep serving until then.
shutdownDelay: 5s
logLevel: info
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 512Mi}
podDisruptionBudget:
  enabled: true
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# When empty, replicas spread over nodes and zones if they can. A labelSelector is filled in.
topologySpreadConstraints: []
# Each key replaces that of the defaults, which suit restricted Pod Security.
podSecurityContext: {}
securityContext: {}

# A NetworkPolicy for the webhook's pods. It has no effect with hostNetwork.
networkPolicy:
  enabled: false
  # NetworkPolicy peers that may call the webhook, and read the metrics. Anyone when empty.
  webhookFrom: []
  metricsFrom: []
  # The only ports that crdgate may connect to, besides DNS. Most CNIs see the API server's own
  # port, not its Service's.
  apiServerPorts: [443, 6443]

# A CronJob that writes PolicyReports. It needs their CRDs, which the chart does not install.
audit:
  enabled: false
  schedule: "17 * * * *"
  # A run that takes longer is stopped.
  activeDeadlineSeconds: 1800
  extraArgs: []
  # Those of the webhook when empty.
  resources: {}

monitoring:
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Added to all three, for Prometheus's selectors.
  labels: {}
