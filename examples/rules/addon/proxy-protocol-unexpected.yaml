--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: main}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
--- # warning: Only the load balancer was told
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: public, namespace: shop}
spec:
  gatewayClassName: main
  infrastructure:
    annotations: {load-balancer.hetzner.cloud/uses-proxyprotocol: "true"}
  listeners:
    - {name: http, protocol: HTTP, port: 80}
--- # passes: The listeners expect it
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: public, namespace: shop}
spec:
  gatewayClassName: main
  infrastructure:
    annotations: {load-balancer.hetzner.cloud/uses-proxyprotocol: "true"}
  listeners:
    - {name: http, protocol: HTTP, port: 80}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: public, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: public}]
  proxyProtocol: {}
--- # passes [partial]: The policy may be elsewhere
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: public, namespace: shop}
spec:
  gatewayClassName: main
  infrastructure:
    annotations: {load-balancer.hetzner.cloud/uses-proxyprotocol: "true"}
  listeners:
    - {name: http, protocol: HTTP, port: 80}
