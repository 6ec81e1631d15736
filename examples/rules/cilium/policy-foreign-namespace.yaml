--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {io.kubernetes.pod.namespace: payments}}
  ingress: [{}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: nodes}
spec:
  endpointSelector: {matchLabels: {io.kubernetes.pod.namespace: payments}}
  ingress: [{}]
