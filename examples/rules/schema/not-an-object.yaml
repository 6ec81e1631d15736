--- # error: No apiVersion.
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}

--- # passes: Both fields.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  blocks: [{cidr: 192.0.2.0/24}]

--- # error: No kind.
apiVersion: v1
metadata: {name: a}
