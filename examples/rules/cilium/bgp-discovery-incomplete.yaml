--- # error: The mode without its settings.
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

--- # passes: With its settings.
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

--- # passes: An address makes discovery needless.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances:
  - {name: a, peers: [{name: p, peerAddress: 10.0.0.1, autoDiscovery: {mode: DefaultGateway}}]}
