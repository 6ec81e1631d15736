--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      rules: {http: [{headerMatches: [{name: X-Token, secret: {name: ''}}]}]}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      rules: {http: [{headerMatches: [{name: X-Token, secret: {name: token}}]}]}
