# Annotations that do nothing where they stand. `keys` follow one of `prefixes`, and none means any.
# An entry is for objects of `kinds`, and for Services only of `serviceTypes` if it gives them.

# external-dns, "Gateway API Route Sources": the target is read from the Gateway, and the rest from routes.
- prefixes: [external-dns.alpha.kubernetes.io/, external-dns.kubernetes.io/]
  keys: [target]
  kinds: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute]
  why: external-dns reads the target only from the Gateway
  help: Move it to the Gateway, or attach the route to a Gateway that has this target
- prefixes: [external-dns.alpha.kubernetes.io/, external-dns.kubernetes.io/]
  keys: [ttl, cloudflare-proxied]
  kinds: [Gateway]
  why: external-dns reads this from each route, and not from their Gateway
  help: Move it to the routes

# cert-manager's shims watch Ingresses, Gateways and ListenerSets.
- prefixes: [cert-manager.io/]
  keys: [issuer, cluster-issuer]
  kinds: [HTTPRoute, GRPCRoute, TLSRoute]
  why: cert-manager issues for a Gateway's listeners, and never reads routes
  help: Move it to the Gateway, or write a Certificate

# ingress-nginx watches only Ingresses.
- prefixes: [nginx.ingress.kubernetes.io/]
  keys: [auth-url, auth-type, whitelist-source-range, allowlist-source-range, rewrite-target, backend-protocol]
  kinds: [HTTPRoute, GRPCRoute]
  why: only ingress-nginx reads this, and only on an Ingress
  help: Use a filter of the route, or a policy of its Gateway's controller

# These give addresses only to Services of the type LoadBalancer.
- prefixes: [lbipam.cilium.io/, metallb.io/, metallb.universe.tf/, kube-vip.io/]
  keys: [ips, loadBalancerIPs]
  kinds: [Service]
  serviceTypes: [ClusterIP, NodePort]
  why: only a Service of the type LoadBalancer gets such an address
  help: "Write type: LoadBalancer, or remove the annotation"
- prefixes: [lbipam.cilium.io/, metallb.io/, metallb.universe.tf/, service.beta.kubernetes.io/]
  keys: []
  kinds: [Deployment, StatefulSet, DaemonSet, HTTPRoute]
  why: load balancers read only the annotations of a Service
  help: Move it to the Service
