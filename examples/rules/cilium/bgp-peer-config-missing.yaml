--- # warning: The peer config does not exist.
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

--- # passes: It exists.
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

--- # passes [partial]: It may be kept elsewhere.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p, peerAddress: 10.0.0.1, peerConfigRef: {name: x}}]}]

--- # warning [patch]: A patch names it all the same.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p, peerConfigRef: {name: x}}]}]

--- # passes: An empty name refers to nothing.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p, peerAddress: 10.0.0.1, peerConfigRef: {name: ''}}]}]
