--- # shared
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 198.51.100.0/24}]
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: cilium}
spec:
  controllerName: io.cilium/gateway-controller
--- # warning: An address outside every pool
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, annotations: {lbipam.cilium.io/ips: 203.0.113.7}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
--- # passes: An address of the pool
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, annotations: {lbipam.cilium.io/ips: 198.51.100.7}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
--- # warning: The pool selects other Services
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 198.51.100.0/24}]
  serviceSelector: {matchLabels: {exposure: public}}
--- # passes: It has the labels
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, labels: {exposure: public}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 198.51.100.0/24}]
  serviceSelector: {matchLabels: {exposure: public}}
--- # warning: A Gateway
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: cilium
  addresses: [{value: 203.0.113.7}]
  listeners:
    - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
--- # passes: The class of another load balancer
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, annotations: {lbipam.cilium.io/ips: 203.0.113.7}}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/other
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
--- # passes [partial]: Other pools may exist
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, annotations: {lbipam.cilium.io/ips: 203.0.113.7}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
