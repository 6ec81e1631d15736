apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  name: login
  namespace: shop
spec:
  targetRefs:
    - group: gateway.networking.k8s.io
      kind: HTTPRoute
      name: cart
  jwt:
    providers:
      - name: accounts
        remoteJWKS:
          uri: https://accounts.example.com/jwks.json
