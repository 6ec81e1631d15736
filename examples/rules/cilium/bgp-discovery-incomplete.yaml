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
      autoDiscovery: {mode: DefaultGateway}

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
      autoDiscovery: {mode: DefaultGateway, defaultGateway: {addressFamily: ipv6}}
