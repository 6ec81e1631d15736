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
