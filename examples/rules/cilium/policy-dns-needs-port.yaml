--- # error: DNS rules without ports.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - rules: {dns: [{matchName: example.org}]}

--- # passes: With a port.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '53'}]
      rules: {dns: [{matchName: example.org}]}

--- # passes: The API server prunes rules from a deny entry.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egressDeny: [{toPorts: [{rules: {dns: [{}]}}]}]
