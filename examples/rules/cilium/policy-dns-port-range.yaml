--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '5353', endPort: 5354}]
      rules: {dns: [{matchName: example.org}]}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '5353'}, {port: '5354'}]
      rules: {dns: [{matchName: example.org}]}
