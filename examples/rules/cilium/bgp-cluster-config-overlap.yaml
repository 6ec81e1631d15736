--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: east}
spec:
  nodeSelector: {matchLabels: {row: east}}
  bgpInstances: [{name: a, localASN: 1}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: west}
spec:
  bgpInstances: [{name: b, localASN: 2}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: east}
spec:
  nodeSelector: {matchLabels: {row: east}}
  bgpInstances: [{name: a, localASN: 1}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: west}
spec:
  nodeSelector: {matchLabels: {row: west}}
  bgpInstances: [{name: b, localASN: 2}]
