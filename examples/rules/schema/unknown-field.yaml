--- # error: A misspelt field.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge, lables: {tier: edge}}
spec:
  blocks: [{cidr: 192.0.2.0/24}]

--- # passes: Without it.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  blocks: [{cidr: 192.0.2.0/24}]
