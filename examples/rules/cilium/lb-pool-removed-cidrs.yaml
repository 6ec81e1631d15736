--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  cidrs: [{cidr: 10.4.0.0/24}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.0/24}]
