--- # error: The stop is an item of its own.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks:
  - start: 10.4.0.10
  - stop: 10.4.0.90

--- # passes: Both in one item.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks:
  - start: 10.4.0.10
    stop: 10.4.0.90

--- # error: An empty cidr is none, so only the second block lacks a start.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{cidr: '', start: 10.0.0.10}, {}]

--- # error: Empty text is no value.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{cidr: '', start: ''}]
