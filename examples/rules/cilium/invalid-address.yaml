--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: core, routerID: 10.0.0.07}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: core, routerID: 10.0.0.7}]
