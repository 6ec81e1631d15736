--- # error: The usual fault.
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

--- # passes: The same, corrected.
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
