--- # warning: Nothing sets the ASN.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: racks}
spec:
  bgpInstances: [{name: core}]

--- # passes: An override sets it.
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

--- # passes: The instance sets it.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: core, localASN: 65010}]

--- # warning: The override sets something else.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: core}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: main}
spec:
  bgpInstances: [{name: core, localPort: 1179}]

--- # passes [partial]: The override may be kept elsewhere.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: core}]

--- # passes [patch]: Another manager may own the ASN.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: core}]
