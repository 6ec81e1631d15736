--- # error: The usual fault.
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  blocks: [{cidr: 192.0.2.0/24}]
