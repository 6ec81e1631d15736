--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '47', protocol: GRE}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '0', protocol: GRE}]
