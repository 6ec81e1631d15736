--- # warning: A range from port 0.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - toPorts:
    - ports: [{port: '0', endPort: 1023}]

--- # passes: From port 1.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - toPorts:
    - ports: [{port: '1', endPort: 1023}]

--- # warning: A reversed range.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toPorts: [{ports: [{port: '2_000', endPort: 1999}]}]}]

--- # passes: An endPort of 0 is none, and a name has no order.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toPorts: [{ports: [{port: '2_000', endPort: 0}, {port: '0x1f', endPort: 2}]}]}]
