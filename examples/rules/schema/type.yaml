--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  allowFirstLastIPs: No
  blocks: [{cidr: 192.0.2.0/24}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  allowFirstLastIPs: "No"
  blocks: [{cidr: 192.0.2.0/24}]
