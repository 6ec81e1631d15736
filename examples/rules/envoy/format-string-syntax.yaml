--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  ports: [{name: http, port: 8080}]

--- # error: A lone percent sign.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{name: cart, port: 8080}]
    filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-note, value: '50% off'}]}}]

--- # passes: A doubled one.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{name: cart, port: 8080}]
    filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-note, value: '50%% off'}]}}]

--- # passes: Another controller.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - filters:
    - {type: ResponseHeaderModifier, responseHeaderModifier: {add: [{name: a, value: 5%}]}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: other.example/gateway

--- # error: A response header of a GRPCRoute.
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - filters:
    - {type: ResponseHeaderModifier, responseHeaderModifier: {add: [{name: a, value: 5%}]}}

--- # error: Early and late headers.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  headers:
    earlyRequestHeaders: {addIfAbsent: [{name: a, value: '%REQ()%'}]}
    lateResponseHeaders: {set: [{name: a, value: '%RESP(a?b?c)%'}]}

--- # error: A direct response's header and body.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  directResponse: {header: {set: [{name: a, value: 5%}]}, body: {inline: 5%}}

--- # error: A response override's header and body.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  responseOverride: [{response: {header: {set: [{name: a, value: 5%}]}, body: {inline: 5%}}}]

--- # warning: A tracing tag.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  telemetry: {tracing: {tags: {a: 5%}}}

--- # error: A text log.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {accessLog: {settings: [{format: {type: Text, text: 5%}, sinks: [{type: File}]}]}}

--- # error: A JSON log with the default sink.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {accessLog: {settings: [{format: {type: JSON, json: {a: 5%}}}]}}

--- # error: OpenTelemetry reads both forms when no type is set.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry:
    accessLog: {settings: [{format: {text: 5%, json: {a: 5%}}, sinks: [{type: OpenTelemetry}]}]}

--- # passes: Logging is off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry:
    accessLog:
      disable: true
      settings: [{format: {type: Text, text: 5%}, sinks: [{type: File}]}]

--- # passes: Text that a JSON log does not read.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry:
    accessLog:
      settings: [{format: {type: JSON, text: 5%, json: {a: b}}, sinks: [{type: File}]}]

--- # passes: A sink that formats nothing.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {accessLog: {settings: [{format: {type: Text, text: 5%}, sinks: [{type: ALS}]}]}}
