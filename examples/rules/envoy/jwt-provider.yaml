--- # error: A key address without a scheme.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  jwt: {providers: [{name: staff, remoteJWKS: {uri: id.example/keys}}]}

--- # passes: A full URI.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  jwt: {providers: [{name: staff, remoteJWKS: {uri: 'https://id.example/keys'}}]}

--- # error: Names that are malformed or repeated.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  jwt: {providers: [{name: our staff}, {name: a}, {name: a}]}

--- # passes: Issuers that Go takes.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  jwt:
    providers:
    - {name: a, issuer: the shop}
    - {name: b, issuer: 'urn:shop:id'}
    - {name: c, issuer: 'https://[2001:db8::1]'}
    - {name: d, issuer: robot@shop.example}

--- # error: Issuers that it does not.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  jwt:
    providers:
    - {name: a, issuer: '192.0.2.7:8443'}
    - {name: b, issuer: 'https://id.example:port'}
    - {name: c, issuer: robot@}
