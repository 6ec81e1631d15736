# Every key is optional. docs/configuration.md describes them.
version: 1
groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io, gateway.envoyproxy.io, cilium.io, lb.kilic.dev]
rules:
  schema/missing: "off"
  deprecated: error
  deprecated/field: warning
warnOnly: false
enforceNamespaces: [shop, team-*]
controllerNamespaces: [kube-system, envoy-gateway-system]
exemptions:
  - namespaces: [sandbox-*]
    rules: [envoy]
  - users: ["system:serviceaccount:ci:*"]
    rules: [cilium/lb-pool-overlap]
honourIgnoreAnnotation: false
versions:
  cilium: "1.19"
  envoyGateway: "1.9"
  traefik: "3.7"
switches:
  cilium:
    enable-l2-announcements: true
gatewayClasses:
  public: gateway.envoyproxy.io/gatewayclass-controller
aliases:
  - kinds: [Widget]
    from: example.com/v1beta1
    to: example.com/v1
    note: removed in widget-operator 3
watch:
  secrets: false
  configMaps: false
  workloads: true
# Such as {url: "https://shop.example.com/cart", backend: shop/cart}.
expect: []
exclude: ["drafts/**"]
crds: []
