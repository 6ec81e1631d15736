--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: main}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: public, namespace: shop}
spec:
  gatewayClassName: main
  listeners:
    - {name: http, protocol: HTTP, port: 80}
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
--- # warning: A DNS target on a route
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: cart
  namespace: shop
  annotations: {external-dns.alpha.kubernetes.io/target: tunnel.example.com}
spec:
  parentRefs: [{name: public}]
  hostnames: [shop.example.com]
  rules:
    - backendRefs: [{name: cart, port: 80}]
--- # passes: It is on the Gateway
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {external-dns.alpha.kubernetes.io/target: tunnel.example.com}
spec:
  gatewayClassName: main
  listeners:
    - {name: http, protocol: HTTP, port: 80}
--- # warning: A login that was copied from an Ingress
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: cart
  namespace: shop
  annotations: {nginx.ingress.kubernetes.io/auth-type: basic}
spec:
  parentRefs: [{name: public}]
  hostnames: [shop.example.com]
  rules:
    - backendRefs: [{name: cart, port: 80}]
--- # warning: An address for a ClusterIP Service
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 192.0.2.1}
spec:
  selector: {app: cart}
  ports: [{port: 80}]
--- # passes: The Service is a load balancer
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 192.0.2.1}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80}]
--- # passes: The route repeats the target of its Gateway
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: cart
  namespace: shop
  annotations: {external-dns.alpha.kubernetes.io/target: tunnel.example.com}
spec:
  parentRefs: [{name: public}]
  hostnames: [shop.example.com]
  rules:
    - backendRefs: [{name: cart, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {external-dns.alpha.kubernetes.io/target: tunnel.example.com}
spec:
  gatewayClassName: main
  listeners:
    - {name: http, protocol: HTTP, port: 80}
