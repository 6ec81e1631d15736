--- # warning: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: edge}
spec:
  telemetry:
    tracing:
      provider:
        backendRef: {name: traces, port: 4317}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: edge}
spec:
  telemetry:
    tracing:
      provider:
        backendRefs: [{name: traces, port: 4317}]

--- # warning: A field that is no longer needed.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: limits}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit:
    type: Local
    local: {rules: [{limit: {requests: 9, unit: Minute}}]}

--- # passes: Envoy Gateway 1.5 requires it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: limits}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit:
    type: Local
    local: {rules: [{limit: {requests: 9, unit: Minute}}]}
--- # configuration
versions: {envoyGateway: "1.5"}
