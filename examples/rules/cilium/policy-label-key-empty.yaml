--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  labels: [{key: '', value: payments}]
  ingress: [{}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  labels: [{key: team, value: payments}]
  ingress: [{}]
