--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - toPorts:
    - ports: [{port: '3000'}]
      rules: {http: [{method: POST}]}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - toPorts:
    - ports: [{port: '3000', protocol: TCP}]
      rules: {http: [{method: POST}]}
