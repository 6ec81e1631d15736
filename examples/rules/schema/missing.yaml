--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNodeConfig
metadata: {name: a}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  blocks: [{cidr: 192.0.2.0/24}]
