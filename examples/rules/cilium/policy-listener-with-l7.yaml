--- # error: A listener beside HTTP rules.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      listener: {name: tap, envoyConfig: {name: tap}}
      rules: {http: [{method: PUT}]}

--- # passes: Only the rules.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      rules: {http: [{method: PUT}]}
