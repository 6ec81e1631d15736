--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks:
  - start: 10.4.0.10
  - stop: 10.4.0.90

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks:
  - start: 10.4.0.10
    stop: 10.4.0.90
