--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '443', protocol: TCP}]
      serverNames: [example.org]
      rules: {http: [{method: PUT}]}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '443', protocol: TCP}]
      serverNames: [example.org]
