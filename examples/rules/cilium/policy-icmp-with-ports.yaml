--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - icmps: [{fields: [{type: 8}]}]
    toPorts: [{ports: [{port: '22'}]}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - icmps: [{fields: [{type: 8}]}]
  - toPorts: [{ports: [{port: '22'}]}]
