--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners:
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # shared
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {client-secret: example}
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [shop.example.com]
  rules:
    - backendRefs: [{name: cart, port: 80}]
      matches: [{path: {value: /cart}}]
--- # warning: The default callback is outside the prefix
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  oidc:
    provider: {issuer: "https://id.example.com"}
    clientID: cart
    clientSecret: {name: login}
--- # passes: A callback under the prefix
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  oidc:
    provider: {issuer: "https://id.example.com"}
    clientID: cart
    clientSecret: {name: login}
    redirectURL: https://shop.example.com/cart/callback
--- # warning: Another hostname
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  oidc:
    provider: {issuer: "https://id.example.com"}
    clientID: cart
    clientSecret: {name: login}
    redirectURL: https://blog.example.com/cart/callback
--- # passes: Hosts share the cookies
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  oidc:
    provider: {issuer: "https://id.example.com"}
    clientID: cart
    clientSecret: {name: login}
    redirectURL: https://id.example.com/callback
    cookieDomain: example.com
--- # passes: The route takes every path
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  oidc:
    provider: {issuer: "https://id.example.com"}
    clientID: cart
    clientSecret: {name: login}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules:
    - backendRefs: [{name: cart, port: 80}]
