--- # error: The old field.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  cidrs: [{cidr: 10.4.0.0/24}]

--- # passes: Its successor.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.0/24}]

--- # warning: Before 1.16.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  cidrs: [{cidr: 10.0.0.0/24}]
--- # configuration
versions: {cilium: "1.15"}
