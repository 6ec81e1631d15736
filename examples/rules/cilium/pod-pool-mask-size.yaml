--- # error: Too many IPv6 blocks.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv6: {cidrs: ['fd00:32::/64'], maskSize: 120}

--- # passes: 65536 blocks.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv6: {cidrs: ['fd00:32::/104'], maskSize: 120}

--- # passes: IPv4 has no such limit.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv4: {cidrs: [10.0.0.0/8], maskSize: 30}

--- # error: A CIDR smaller than one block.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv4: {cidrs: [10.0.0.0/8, 11.0.0.0/25], maskSize: 24}

--- # passes: Exactly 16 bits.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['fd00::/8'], maskSize: 24}

--- # error: One bit more.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['fd00::/8'], maskSize: 25}
