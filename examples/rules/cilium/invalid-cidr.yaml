--- # error: A padded number.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata: {name: offices}
spec:
  externalCIDRs: [10.020.0.0/16]

--- # passes: Without the zero.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata: {name: offices}
spec:
  externalCIDRs: [10.20.0.0/16]

--- # error: A pool's block.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{cidr: 10.0.0.0/33}]

--- # error: Destinations and exclusions.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  destinationCIDRs: [010.0.0.0/8]
  excludedCIDRs: [10.0.0.1]

--- # error: A pod pool's padded length.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv4: {cidrs: [10.0.0.0/016], maskSize: 24}

--- # warning: That passed before 1.20.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv4: {cidrs: [10.0.0.0/016], maskSize: 24}
--- # configuration
versions: {cilium: "1.19"}

--- # error: A policy's plain list.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toCIDR: ['fd00:00001::/64']}]

--- # passes: That list also takes a bare address.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toCIDR: [10.0.0.1]}]

--- # error: A set and an exception.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromCIDRSet: [{cidr: 10.0.0.1}, {cidrGroupSelector: {}, except: [10.0.0.0/024]}]}]
