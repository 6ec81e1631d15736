--- # error: A range of ports.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '5353', endPort: 5354}]
      rules: {dns: [{matchName: example.org}]}

--- # passes: Each port.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '5353'}, {port: '5354'}]
      rules: {dns: [{matchName: example.org}]}

--- # passes: A range of one port.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toPorts: [{ports: [{port: '53', endPort: 53}], rules: {dns: [{}]}}]}]

--- # warning: Cilium 1.16.0 lets it in.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: old, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toPorts: [{ports: [{port: '53', endPort: 54}], rules: {dns: [{matchPattern: '*'}]}}]}]
--- # configuration
versions: {cilium: "1.16"}
