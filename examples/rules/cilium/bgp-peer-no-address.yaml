--- # error: A peer without an address.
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

--- # passes: With an address.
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

--- # error [partial]: No neighbour could supply it.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p}]}]

--- # passes [patch]: Another manager may own the address.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p}]}]

--- # passes: Discovery finds it.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances:
  - name: a
    peers:
    - {name: p, autoDiscovery: {mode: DefaultGateway, defaultGateway: {addressFamily: ipv4}}}

--- # passes: An interface stands in for it.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p, peerInterface: eth1}]}]
