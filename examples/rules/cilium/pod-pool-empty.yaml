--- # warning: No family.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  {}

--- # passes: IPv4.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16], maskSize: 24}

--- # passes: IPv6.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['fd00::/48'], maskSize: 64}
