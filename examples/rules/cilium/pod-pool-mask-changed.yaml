--- # error: The mask size changes.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16], maskSize: 22}
---
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16], maskSize: 24}

--- # passes: A CIDR is added.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16, 10.33.0.0/16], maskSize: 24}
---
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
  ipv6: {cidrs: ['fd00::/48'], maskSize: 64}
---
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['fd00::/48'], maskSize: 60}

--- # warning: A pool that never loaded can be repaired.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['fd00::/48'], maskSize: 64}
---
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['fd00::/48'], maskSize: 120}

--- # passes: A family is added.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv4: {cidrs: [10.0.0.0/16], maskSize: 24}
  ipv6: {cidrs: ['fd00::/48'], maskSize: 64}
---
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv4: {cidrs: [10.0.0.0/16], maskSize: 24}
