--- # warning: A leading zero.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - toPorts:
    - ports: [{port: '0443'}]

--- # passes: Without it.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - toPorts:
    - ports: [{port: '443'}]

--- # passes: Zero itself, and a name.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toPorts: [{ports: [{port: '0'}, {port: '0x1f'}]}]}]
