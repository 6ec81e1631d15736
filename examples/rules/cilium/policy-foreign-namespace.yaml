--- # warning: A namespaced policy selects another namespace.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {io.kubernetes.pod.namespace: payments}}
  ingress: [{}]

--- # passes: A clusterwide policy does.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: nodes}
spec:
  endpointSelector: {matchLabels: {io.kubernetes.pod.namespace: payments}}
  ingress: [{}]

--- # warning: With a source, and in an expression.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector:
    matchLabels: {'k8s:io.kubernetes.pod.namespace': blog}
    matchExpressions:
    - {key: 'any:io.kubernetes.pod.namespace', operator: In, values: [shop, wiki]}
  ingress: [{}]

--- # passes: Its own namespace.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {matchLabels: {io.kubernetes.pod.namespace: shop}}
  ingress: [{}]

--- # passes: The namespace is chosen when it is applied.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main}
spec:
  endpointSelector: {matchLabels: {io.kubernetes.pod.namespace: blog}}
  ingress: [{}]
