--- # error: A second is not a multiple of a minute.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit:
    local:
      rules:
      - limit: {requests: 600, unit: Minute}
      - limit: {requests: 5, unit: Second}
        clientSelectors: [{methods: [{value: POST}]}]

--- # passes: An hour is.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit:
    local:
      rules:
      - limit: {requests: 600, unit: Minute}
      - limit: {requests: 5, unit: Hour}
        clientSelectors: [{methods: [{value: POST}]}]

--- # error: Two local rules without selectors.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit: {type: Local, global: {}, local: {rules: [{}, {}]}}

--- # passes: A block that type passes over.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit: {type: Global, global: {}, local: {rules: [{}, {}]}}

--- # error: Type picks a block that is missing.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit: {type: Global, local: {}}

--- # warning: A parent policy may supply it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  mergeType: JSONMerge
  rateLimit: {type: Global}

--- # error: Matches that cannot be evaluated.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit:
    global:
      rules:
      - clientSelectors:
        - headers: [{name: a, type: Distinct, invert: true}, {name: b, type: Distinct, value: x}]
          queryParams: [{name: c}]

--- # passes: Matches that can.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit:
    global:
      rules:
      - clientSelectors:
        - {headers: [{name: a, type: Distinct}, {name: b, value: x, invert: true}]}
