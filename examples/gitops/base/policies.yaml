apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata:
  name: db-in
  namespace: shop
spec:
  endpointSelector:
    matchLabels:
      app: db
  ingress:
    - fromEndpoints:
        - matchLabels:
            app: cart
      toPorts:
        - ports:
            - port: "5432"
              protocol: TCP
