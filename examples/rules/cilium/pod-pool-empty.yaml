--- # warning: The usual fault.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  {}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16], maskSize: 24}
