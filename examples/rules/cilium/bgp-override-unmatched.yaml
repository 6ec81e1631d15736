--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: edge, localPort: 1179}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: racks}
spec:
  bgpInstances:
  - name: core
    localASN: 65010
    peers:
    - name: router
      peerAddress: 10.0.0.1

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: core, localPort: 1179}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: racks}
spec:
  bgpInstances:
  - name: core
    localASN: 65010
    peers:
    - name: router
      peerAddress: 10.0.0.1
