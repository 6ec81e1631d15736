--- # warning: A node by its hostname
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: host}
spec:
  nodeSelector:
    matchLabels: {kubernetes.io/hostname: edge-1}
  ingress: [{fromEntities: [cluster]}]
--- # passes: A label of its own
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: host}
spec:
  nodeSelector:
    matchLabels: {example.com/role: edge}
  ingress: [{fromEntities: [cluster]}]
--- # passes: A role
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: host}
spec:
  nodeSelector:
    matchLabels: {node-role.kubernetes.io/control-plane: ""}
  ingress: [{fromEntities: [cluster]}]
