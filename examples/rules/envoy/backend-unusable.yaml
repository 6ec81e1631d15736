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

--- # warning: A route to a Unix socket.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{unix: {path: /run/stock.sock}}]

--- # passes: A route to an IP address.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.7, port: 80}}]

--- # warning: An endpoint that is invalid.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: 192.0.2.7, port: 80}}]

--- # warning: TLS with no authority.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {sni: stock.example}

--- # passes: A policy may call a Unix socket.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  extProc: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{unix: {path: /run/stock.sock}}]

--- # warning: Names and addresses for one service.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  extProc:
  - backendRefs:
    - {group: gateway.envoyproxy.io, kind: Backend, name: stock}
    - {group: gateway.envoyproxy.io, kind: Backend, name: spare}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: spare, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.7, port: 80}}]

--- # passes: One of them has weight 0.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  extProc:
  - backendRefs:
    - {group: gateway.envoyproxy.io, kind: Backend, name: stock}
    - {group: gateway.envoyproxy.io, kind: Backend, name: spare, weight: 0}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: spare, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.7, port: 80}}]

--- # shared
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  type: DynamicResolver

--- # passes: A DynamicResolver alone in its rule.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}]

--- # warning: A DynamicResolver beside a Service.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs:
    - {group: gateway.envoyproxy.io, kind: Backend, name: stock}
    - {name: cart, port: 8080}

--- # passes: The same on another controller.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs:
    - {group: gateway.envoyproxy.io, kind: Backend, name: stock}
    - {name: cart, port: 8080}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: other.example/gateway

--- # warning: A DynamicResolver with the host taken from the path.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]
    filters:
    - type: ExtensionRef
      extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: extra}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  urlRewrite: {hostname: {pathRegex: {pattern: '/(.*)', substitution: '\1'}}}

--- # warning: A DynamicResolver for a policy.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  extAuth: {http: {backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}}

--- # warning: A DynamicResolver for telemetry.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry:
    tracing:
      provider: {backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}

--- # warning: A DynamicResolver behind Terminate.
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  hostnames: [a.example]
  rules: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: sni, port: 443, protocol: TLS, tls: {certificateRefs: [{name: shop-tls}]}}]

--- # passes: A DynamicResolver behind Passthrough.
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  hostnames: [a.example]
  rules: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: sni, port: 443, protocol: TLS, tls: {mode: Passthrough}}]
