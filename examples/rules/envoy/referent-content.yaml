--- # warning: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {provider: {issuer: 'https://id.example'}, clientID: shop, clientSecret: {name: login}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {secret: example}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {provider: {issuer: 'https://id.example'}, clientID: shop, clientSecret: {name: login}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {client-secret: example}
