--- # error: The usual fault.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv6: {cidrs: ['fd00:32::/64'], maskSize: 120}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv6: {cidrs: ['fd00:32::/104'], maskSize: 120}
