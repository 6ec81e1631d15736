--- # shared
apiVersion: v1
kind: Node
metadata: {name: worker-1}
spec:
  podCIDRs: [10.244.1.0/24]
status:
  addresses: [{type: InternalIP, address: 192.0.2.11}]
--- # warning: The nodes' whole network
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 192.0.2.0/24}]
--- # passes: A free part of it
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 192.0.2.200, stop: 192.0.2.250}]
