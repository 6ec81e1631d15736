--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc:
    provider: {issuer: 'https://id.example'}
    clientID: shop
    clientSecret: {name: login}
    redirectURL: https://shop.example

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc:
    provider: {issuer: 'https://id.example'}
    clientID: shop
    clientSecret: {name: login}
    redirectURL: https://shop.example/oauth2/callback
