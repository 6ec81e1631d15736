--- # error: A redirect URL without a path.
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

--- # passes: With a path.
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

--- # passes: The scheme and host of the request.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {redirectURL: '%REQ(x-forwarded-proto)%://%REQ(:authority)%/callback'}

--- # error: No scheme.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {redirectURL: shop.example/callback}

--- # error: Passing through with no JWT provider.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {passThroughAuthHeader: true}

--- # warning: A parent policy may have one.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  mergeType: JSONMerge
  oidc: {passThroughAuthHeader: true}

--- # passes: A provider reads a header by default.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {passThroughAuthHeader: true}
  jwt: {providers: [{name: a}]}

--- # passes: A provider names a header.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {passThroughAuthHeader: true}
  jwt: {providers: [{name: a, extractFrom: {headers: [{name: x-token}]}}]}

--- # warning: Only cookies, on a Gateway.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {passThroughAuthHeader: true}
  jwt: {providers: [{name: a, extractFrom: {cookies: [token]}}]}

--- # error: Only cookies, on a route.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  oidc: {passThroughAuthHeader: true}
  jwt: {providers: [{name: a, extractFrom: {cookies: [token]}}]}
