--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: cilium}
spec:
  controllerName: io.cilium/gateway-controller
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # warning: A counted class is compiled once for each count
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - toPorts:
        - ports: [{port: "8080", protocol: TCP}]
          rules: {http: [{path: "/orders/[0-9a-f-]{36}/copy"}]}
--- # passes: An open repeat is compiled once
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - toPorts:
        - ports: [{port: "8080", protocol: TCP}]
          rules: {http: [{path: "/orders/[0-9a-f-]+/copy"}]}
--- # warning: A route of a Cilium Gateway
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules:
    - backendRefs: [{name: cart, port: 80}]
      matches: [{path: {type: RegularExpression, value: "/orders/[0-9a-f-]{36}/copy"}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: cilium
  listeners:
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
--- # passes: Envoy Gateway lifts the limit
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules:
    - backendRefs: [{name: cart, port: 80}]
      matches: [{path: {type: RegularExpression, value: "/orders/[0-9a-f-]{36}/copy"}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners:
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
