--- # shared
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

--- # warning: No config has this instance.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: edge, localPort: 1179}]

--- # passes: One has it.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: core, localPort: 1179}]

--- # shared
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: hall}
spec:
  bgpInstances: [{name: a, peers: [{name: p}]}, {name: b}]

--- # passes: A peer of this instance.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p}]}]

--- # warning: A peer of another instance.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: main}
spec:
  bgpInstances: [{name: b, peers: [{name: p}]}]

--- # passes [partial]: The config may be kept elsewhere.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: main}
spec:
  bgpInstances: [{name: c}]
