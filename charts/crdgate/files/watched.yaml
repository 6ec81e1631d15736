# Made from src/engine/model/kind.rs by `INSTA_UPDATE=always cargo test the_chart_grants`.
always:
  "":
    - namespaces
    - services
  "networking.k8s.io":
    - ingressclasses
    - ingresses
    - networkpolicies
  "policy.networking.k8s.io":
    - adminnetworkpolicies
    - baselineadminnetworkpolicies
    - clusternetworkpolicies
withWorkloads:
  "":
    - nodes
  "admissionregistration.k8s.io":
    - mutatingwebhookconfigurations
    - validatingwebhookconfigurations
  "apiregistration.k8s.io":
    - apiservices
  "apps":
    - daemonsets
    - deployments
    - statefulsets
  "batch":
    - cronjobs
    - jobs
  "discovery.k8s.io":
    - endpointslices
guarded:
  "cert-manager.io":
    - certificates
    - clusterissuers
    - issuers
  "cilium.io":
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
  "gateway.envoyproxy.io":
    - backends
    - backendtrafficpolicies
    - clienttrafficpolicies
    - envoyextensionpolicies
    - envoypatchpolicies
    - envoyproxies
    - httproutefilters
    - securitypolicies
  "gateway.networking.k8s.io":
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
  "gateway.networking.x-k8s.io":
    - xbackendtrafficpolicies
  "lb.kilic.dev":
    - upstreams
  "monitoring.coreos.com":
    - podmonitors
    - servicemonitors
  "multicluster.x-k8s.io":
    - serviceimports
  "traefik.io":
    - middlewares
