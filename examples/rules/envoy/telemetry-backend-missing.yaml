--- # shared
apiVersion: v1
kind: Service
metadata: {name: collector, namespace: shop}
spec: {ports: [{port: 4317}]}

--- # warning: A misspelt Service.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {tracing: {provider: {type: OpenTelemetry, backendRefs: [{name: colector, port: 4317}]}}}

--- # passes: The Service exists.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {tracing: {provider: {type: OpenTelemetry, backendRefs: [{name: collector, port: 4317}]}}}

--- # warning: A metrics sink on the wrong port.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {sinks: [{openTelemetry: {backendRefs: [{name: collector, port: 80}]}}]}}

--- # warning: Access log sinks.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry:
    accessLog:
      settings:
      - sinks:
        - {als: {backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}}
        - {openTelemetry: {backendRefs: [{name: logs, port: 80}]}}
---
apiVersion: v1
kind: Service
metadata: {name: logs, namespace: shop}
spec:
  type: ExternalName

--- # passes: Logging is off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry:
    accessLog:
      disable: true
      settings:
      - sinks:
        - {als: {backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}}
