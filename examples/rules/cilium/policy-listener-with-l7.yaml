--- # error: The usual fault.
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

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '80', protocol: TCP}]
      rules: {http: [{method: PUT}]}
