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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop, labels: {tier: public}}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules: [{backendRefs: [{name: cart, port: 80}]}]
--- # warning: Labels that no route has
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cors, namespace: shop}
spec:
  targetSelectors:
    - {group: gateway.networking.k8s.io, kind: HTTPRoute, matchLabels: {tier: external}}
  cors: {allowOrigins: ["https://shop.example.com"]}
--- # passes: The route's labels
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cors, namespace: shop}
spec:
  targetSelectors:
    - {group: gateway.networking.k8s.io, kind: HTTPRoute, matchLabels: {tier: public}}
  cors: {allowOrigins: ["https://shop.example.com"]}
--- # warning: The routes are in another namespace
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cors, namespace: infra}
spec:
  targetSelectors:
    - {group: gateway.networking.k8s.io, kind: HTTPRoute, matchLabels: {tier: public}}
  cors: {allowOrigins: ["https://shop.example.com"]}
--- # passes [partial]: Other routes may exist
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cors, namespace: shop}
spec:
  targetSelectors:
    - {group: gateway.networking.k8s.io, kind: HTTPRoute, matchLabels: {tier: external}}
  cors: {allowOrigins: ["https://shop.example.com"]}
