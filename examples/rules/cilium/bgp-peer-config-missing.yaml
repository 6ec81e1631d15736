--- # warning: The usual fault.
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
      peerConfigRef: {name: uplink}

--- # passes: The same, corrected.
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
      peerConfigRef: {name: uplink}
---
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  ebgpMultihop: 2
