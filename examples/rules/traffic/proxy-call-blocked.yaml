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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules:
    - backendRefs: [{name: cart, port: 80}]
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # shared
apiVersion: apps/v1
kind: Deployment
metadata: {name: auth, namespace: shop}
spec:
  selector: {matchLabels: {app: auth}}
  template:
    metadata: {labels: {app: auth}}
    spec:
      containers:
        - name: auth
          image: example.com/auth
          ports: [{name: http, containerPort: 8080}]
--- # shared
apiVersion: v1
kind: Service
metadata: {name: auth, namespace: shop}
spec:
  selector: {app: auth}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # warning: The authorization server allows only its namespace
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  extAuth: {http: {backendRefs: [{name: auth, port: 80}]}}
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: auth}}
  ingress:
    - fromEndpoints: [{}]
--- # passes: It allows the proxies
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  extAuth: {http: {backendRefs: [{name: auth, port: 80}]}}
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: auth}}
  ingress:
    - fromEndpoints:
        - matchLabels: {app.kubernetes.io/name: envoy, io.kubernetes.pod.namespace: envoy-gateway-system}
--- # warning: The control plane allows only the API server
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners:
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: envoy-gateway, namespace: envoy-gateway-system}
spec:
  selector: {matchLabels: {app: envoy-gateway}}
  template:
    metadata: {labels: {app: envoy-gateway}}
    spec:
      containers:
        - name: envoy-gateway
          image: example.com/envoy-gateway
          ports: [{containerPort: 18000}]
---
apiVersion: v1
kind: Service
metadata: {name: envoy-gateway, namespace: envoy-gateway-system}
spec:
  selector: {app: envoy-gateway}
  ports: [{port: 18000}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: envoy-gateway-system}
spec:
  endpointSelector: {matchLabels: {app: envoy-gateway}}
  ingress:
    - fromEntities: [kube-apiserver]
--- # passes: It allows its namespace
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners:
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: envoy-gateway, namespace: envoy-gateway-system}
spec:
  selector: {matchLabels: {app: envoy-gateway}}
  template:
    metadata: {labels: {app: envoy-gateway}}
    spec:
      containers:
        - name: envoy-gateway
          image: example.com/envoy-gateway
          ports: [{containerPort: 18000}]
---
apiVersion: v1
kind: Service
metadata: {name: envoy-gateway, namespace: envoy-gateway-system}
spec:
  selector: {app: envoy-gateway}
  ports: [{port: 18000}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: envoy-gateway-system}
spec:
  endpointSelector: {matchLabels: {app: envoy-gateway}}
  ingress:
    - fromEndpoints: [{}]
