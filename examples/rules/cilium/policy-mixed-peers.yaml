--- # error: Entities and a CIDR in one entry.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toEntities: [host]
    toCIDR: [10.8.0.0/16]

--- # passes: An entry for each.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toEntities: [host]
  - toCIDR: [10.8.0.0/16]

--- # error: Services and names.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toServices: [{}], toFQDNs: [{}]}]

--- # error: Every way at once, on ingress.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress:
  - fromEndpoints: [{}]
    fromCIDR: [10.0.0.0/8]
    fromCIDRSet: [{cidr: 10.0.0.0/8}]
    fromEntities: [host]
    fromNodes: [{}]
    fromGroups: [{}]

--- # passes: An empty list does not count.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toServices: [{}], toPorts: [{}], toGroups: []}]

--- # passes: The API server prunes names from a deny entry.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egressDeny: [{toEndpoints: [{}], toFQDNs: [{}]}]

--- # warning: Cilium 1.16 does not validate deny sections.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: old, namespace: shop}
spec:
  endpointSelector: {}
  egressDeny: [{toEntities: [world], toCIDR: [192.0.2.0/24]}]
--- # configuration
versions: {cilium: "1.16"}
