--- # warning: Another config selects every node.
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

--- # passes: Separate nodes.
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

--- # shared
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: b}
spec:
  nodeSelector: {matchLabels: {row: east}}
  bgpInstances: [{name: b, localASN: 2}]

--- # warning: The same selector, spelt another way.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: a}
spec:
  nodeSelector: {matchLabels: {row: east}, matchExpressions: []}

--- # warning: This config selects every node.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: a}
spec:
  nodeSelector: {}

--- # passes: An expression narrows the selector.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: a}
spec:
  nodeSelector: {matchLabels: {row: east}, matchExpressions: [{key: rack, operator: Exists}]}

--- # passes: The other config is being deleted.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: a}
spec:
  nodeSelector: {}
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: b, deletionTimestamp: '2026-01-01T00:00:00Z'}
spec: {}

--- # passes [patch]: Another manager may own the selector.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: a}
spec:
  bgpInstances: [{name: a, localASN: 1}]
