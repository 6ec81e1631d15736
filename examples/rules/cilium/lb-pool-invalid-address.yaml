--- # error: A stop that is no address.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 10.4.0.10, stop: banana}]

--- # passes: Two addresses.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 10.4.0.10, stop: 10.4.0.90}]

--- # error: A prefix as the start.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{start: 10.0.0.0/24}]

--- # passes: An empty stop is none.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{start: 10.0.0.9, stop: ''}]
