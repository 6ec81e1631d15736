--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller

--- # error: A cert-manager Certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: cert-manager.io, kind: Certificate, name: shop-tls}]}}]

--- # passes: The Secret that it issues.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}]

--- # error: A ConfigMap as the certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - name: web
    port: 443
    protocol: HTTPS
    tls: {certificateRefs: [{kind: ConfigMap, name: shop-tls}]}

--- # warning: Another entry is usable.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - name: web
    port: 443
    protocol: HTTPS
    tls: {certificateRefs: [{kind: ConfigMap, name: shop-tls}, {name: shop-tls}]}

--- # passes: Another controller.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - name: web
    port: 443
    protocol: HTTPS
    tls: {certificateRefs: [{kind: ConfigMap, name: shop-tls}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: other.example/gateway

--- # error: A Gateway's client certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  tls: {backend: {clientCertificateRef: {kind: ConfigMap, name: client}}}
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # passes: In an EnvoyProxy the kind is not read.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {kind: ConfigMap, name: client}}

--- # error: An authority, where every class is Envoy Gateway's.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example
    caCertificateRefs: [{group: '', kind: Bundle, name: roots}]

--- # warning [partial]: There may be other classes.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example
    caCertificateRefs: [{group: '', kind: Bundle, name: roots}]

--- # warning: A Deployment as a backend.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: apps, kind: Deployment, name: cart, port: 1}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # passes: An extension may serve another project's kind.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: pools.example, kind: Pool, name: a, port: 1}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]
