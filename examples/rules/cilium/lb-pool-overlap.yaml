--- # shared
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: internal}
spec:
  blocks: [{cidr: 10.4.0.0/24}]

--- # error: A block inside another pool.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.0.128/25}]

--- # passes: Free addresses.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 10.4.1.0/25}]

--- # shared
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: old, creationTimestamp: '2026-01-01T00:00:00Z'}
spec:
  disabled: true
  blocks: [{start: 10.0.0.3, stop: 10.0.0.9}]

--- # error: A disabled pool counts, and this one is newer.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new}
spec:
  blocks: [{cidr: 10.0.0.0/30}]

--- # error: This one is older.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new, creationTimestamp: '2025-01-01T00:00:00Z'}
spec:
  blocks: [{cidr: 10.0.0.0/30}]

--- # warning: The other is being deleted.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new}
spec:
  blocks: [{cidr: 10.0.0.0/30}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: old, deletionTimestamp: '2026-02-01T00:00:00Z'}
spec:
  blocks: [{start: 10.0.0.3}]

--- # error: A pool that is being deleted does not hide a live one.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new}
spec:
  blocks: [{cidr: 10.0.0.0/30}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: leaving, deletionTimestamp: '2026-02-01T00:00:00Z'}
spec:
  blocks: [{start: 10.0.0.3, stop: 10.0.0.9}]

--- # warning: The other is marked as conflicting.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new}
spec:
  blocks: [{cidr: 10.0.0.0/30}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: old}
spec:
  blocks: [{start: 10.0.0.3}]
status: {conditions: [{type: cilium.io/PoolConflict, status: 'True'}]}

--- # warning: The other overlaps itself.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new}
spec:
  blocks: [{cidr: 10.0.0.0/30}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: old}
spec:
  blocks: [{start: 10.0.0.3}, {start: 10.0.0.3}]

--- # warning: The other cannot be loaded.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new}
spec:
  blocks: [{cidr: 10.0.0.0/30}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: old}
spec:
  blocks: [{start: 10.0.0.3}, {}]

--- # warning [stale]: The watches were cut.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: new}
spec:
  blocks: [{cidr: 10.0.0.0/30}]

--- # passes [patch]: A pool does not conflict with its stored version.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: old}
spec:
  blocks: [{cidr: 10.0.0.0/30}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: old}
spec:
  blocks: [{start: 10.0.0.3, stop: 10.0.0.9}]
