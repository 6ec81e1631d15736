--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: racks}
spec:
  bgpInstances: [{name: core}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: racks}
spec:
  bgpInstances: [{name: core}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: core, localASN: 65011}]
