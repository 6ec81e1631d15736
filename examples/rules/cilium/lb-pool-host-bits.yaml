--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.100/26}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.64/26}]
