--- # error: IPv4 under ipv6.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv6: {cidrs: [10.32.0.0/16], maskSize: 24}

--- # passes: Under ipv4.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: jobs}
spec:
  ipv4: {cidrs: [10.32.0.0/16], maskSize: 24}

--- # error: IPv6 under ipv4.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv4: {cidrs: ['fd00::/16'], maskSize: 24}

--- # passes: Releases disagree about a mapped address.
apiVersion: cilium.io/v2alpha1
kind: CiliumPodIPPool
metadata: {name: main}
spec:
  ipv6: {cidrs: ['::ffff:10.0.0.0/104'], maskSize: 120}
