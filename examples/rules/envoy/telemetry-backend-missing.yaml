--- # warning: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {tracing: {provider: {type: OpenTelemetry, backendRefs: [{name: colector, port: 4317}]}}}
---
apiVersion: v1
kind: Service
metadata: {name: collector, namespace: shop}
spec: {ports: [{port: 4317}]}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {tracing: {provider: {type: OpenTelemetry, backendRefs: [{name: collector, port: 4317}]}}}
---
apiVersion: v1
kind: Service
metadata: {name: collector, namespace: shop}
spec: {ports: [{port: 4317}]}
