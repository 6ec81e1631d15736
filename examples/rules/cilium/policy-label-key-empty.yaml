--- # error: A label without a key.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  labels: [{key: '', value: payments}]
  ingress: [{}]

--- # passes: With a key.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  labels: [{key: team, value: payments}]
  ingress: [{}]
