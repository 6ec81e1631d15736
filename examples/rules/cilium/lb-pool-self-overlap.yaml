--- # error: One address is in both blocks.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.0/25}, {start: 10.4.0.127, stop: 10.4.0.200}]

--- # passes: Blocks that adjoin.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.0/25}, {start: 10.4.0.128, stop: 10.4.0.200}]

--- # error: One address twice.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{start: 10.0.0.9}, {start: 10.0.0.9}]

--- # error: Host bits are masked first.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{cidr: 10.0.0.9/24}, {start: 10.0.0.1}]

--- # passes: The families never meet.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{cidr: 0.0.0.0/0}, {cidr: '::/0'}]
