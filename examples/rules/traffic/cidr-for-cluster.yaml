--- # shared
apiVersion: v1
kind: Node
metadata: {name: worker-1}
spec:
  podCIDRs: [10.244.1.0/24]
status:
  addresses: [{type: InternalIP, address: 192.0.2.11}]
--- # warning: A node's address
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toCIDR: [192.0.2.11/32]
--- # passes: The nodes as entities
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEntities: [host, remote-node]
--- # warning: The addresses of pods
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: cart-in, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress: [{from: [{ipBlock: {cidr: 10.244.0.0/16}}]}]
--- # passes: A network that has other machines too
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toCIDR: [192.0.2.0/24, 10.0.0.0/8]
