--- # error: The stop is below the start.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 10.4.0.100, stop: 10.4.0.90}]

--- # passes: In order.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 10.4.0.90, stop: 10.4.0.100}]

--- # passes: IPv6 is compared by value.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{start: 'fd00::9', stop: 'FD00::A'}]

--- # error: And not as text.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{start: 'fd00::10', stop: 'fd00::a'}]
