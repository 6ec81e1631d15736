--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: racks}
spec:
  bgpInstances:
  - name: core
    localASN: 65010
    peers:
    - name: router
      peerASN: 65000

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
      peerASN: 65000
      peerAddress: 10.0.0.1
