--- # error: Nodes in a namespaced policy.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  nodeSelector: {}
  ingress: [{fromEntities: [cluster]}]

--- # passes: In a clusterwide one.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: nodes}
spec:
  nodeSelector: {}
  ingress: [{fromEntities: [cluster]}]
