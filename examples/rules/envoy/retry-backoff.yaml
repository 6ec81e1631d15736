--- # error: The longest interval is below the first.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  retry: {perRetry: {backOff: {baseInterval: 1s, maxInterval: 500ms}}}

--- # passes: It is above.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  retry: {perRetry: {backOff: {baseInterval: 500ms, maxInterval: 1s}}}

--- # error: Zero, in a service's settings.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  extAuth: {http: {backendSettings: {retry: {perRetry: {backOff: {baseInterval: 0s}}}}}}

--- # passes: Equal intervals.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  retry: {perRetry: {backOff: {baseInterval: 60s, maxInterval: 1m}}}

--- # warning: Before 1.3 Envoy Gateway does not look.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  retry: {perRetry: {backOff: {maxInterval: 0s}}}
--- # configuration
versions: {envoyGateway: "1.2"}
