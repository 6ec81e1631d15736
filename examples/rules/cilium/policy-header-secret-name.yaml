--- # error: A Secret with an empty name.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      rules: {http: [{headerMatches: [{name: X-Token, secret: {name: ''}}]}]}

--- # passes: A named Secret.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      rules: {http: [{headerMatches: [{name: X-Token, secret: {name: token}}]}]}

--- # passes: A plain value.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      rules: {http: [{headerMatches: [{name: a, value: b}]}]}
