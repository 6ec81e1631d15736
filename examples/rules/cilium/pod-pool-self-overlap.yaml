--- # error: One CIDR inside the other.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16, 10.32.8.0/21], maskSize: 24}

--- # passes: Only the wider one.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16], maskSize: 24}

--- # error: In IPv6.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['fd00::/48', 'fd00::/49'], maskSize: 64}
