--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.0/25}, {start: 10.4.0.127, stop: 10.4.0.200}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.0/25}, {start: 10.4.0.128, stop: 10.4.0.200}]
