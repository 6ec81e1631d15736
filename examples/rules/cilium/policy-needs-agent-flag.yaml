--- # warning: Nodes by label.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromNodes: [{matchLabels: {pool: edge}}]

--- # passes: The remote-node entity.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromEntities: [remote-node]

--- # warning: A protocol without a port.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toPorts: [{ports: [{protocol: VRRP}]}]}]

--- # passes: The flag is on.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: nodes, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromNodes: [{matchLabels: {role: edge}}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cilium-config, namespace: system}
data: {enable-node-selector-labels: "true"}

--- # warning: It is known to be off.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: nodes, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromNodes: [{matchLabels: {role: edge}}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cilium-config, namespace: system}
data: {enable-node-selector-labels: "false"}
