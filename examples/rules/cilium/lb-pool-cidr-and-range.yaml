--- # warning: A CIDR and a range.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.0/24, start: 10.4.0.10, stop: 10.4.0.90}]

--- # passes: Only the range.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 10.4.0.10, stop: 10.4.0.90}]

--- # warning: The start is not even read.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{cidr: 10.0.0.0/31, start: junk}]

--- # passes: Empty text is no value.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{cidr: 10.0.0.0/31, stop: ''}]
