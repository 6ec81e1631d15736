# Every object here is valid, and no request arrives: this opens the Service's port, not the pod's.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata:
  name: cart-in
  namespace: shop
spec:
  endpointSelector:
    matchLabels:
      app: cart
  ingress:
    - fromEntities: [cluster]
      toPorts:
        - ports:
            - port: "80"
