--- # warning: An address inside the network.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.100/26}]

--- # passes: The network's address.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.64/26}]
