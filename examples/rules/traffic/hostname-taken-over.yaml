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
    - name: http
      port: 80
      protocol: HTTP
      hostname: "*.example.com"
      allowedRoutes: {namespaces: {from: All}}
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: lab}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: all, namespace: shop, creationTimestamp: "2024-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: ["*.shop.example.com"]
  rules: [{backendRefs: [{name: cart, port: 80}]}]
--- # warning: A name under another namespace's wildcard
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: pay, namespace: lab}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [pay.shop.example.com]
  rules: [{backendRefs: [{name: cart, port: 80}]}]
--- # passes: A name of its own
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: pay, namespace: lab}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [pay.lab.example.com]
  rules: [{backendRefs: [{name: cart, port: 80}]}]
--- # passes: In the same namespace
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: pay, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [pay.shop.example.com]
  rules: [{backendRefs: [{name: cart, port: 80}]}]
--- # passes: One path alone
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: pay, namespace: lab}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [pay.shop.example.com]
  rules:
    - matches: [{path: {value: /lab}}]
      backendRefs: [{name: cart, port: 80}]
