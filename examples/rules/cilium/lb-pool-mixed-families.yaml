--- # error: From IPv4 to IPv6.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 10.4.0.10, stop: 'fd00::10'}]

--- # passes: A block for each family.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{start: 10.4.0.10}, {start: 'fd00::10'}]

--- # error: A mapped address counts as IPv6.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{start: '::ffff:10.0.0.1', stop: 10.0.0.2}]
