--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller

--- # error: GRPC is not a protocol.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 80, protocol: HTTP}
  - {name: rpc, port: 9000, protocol: GRPC}

--- # passes: gRPC goes over HTTP.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 80, protocol: HTTP}
  - {name: rpc, port: 9000, protocol: HTTP}

--- # error: Passthrough with a certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - name: sni
    port: 443
    protocol: TLS
    tls: {mode: Passthrough, certificateRefs: [{name: shop-tls}]}

--- # error: Terminate without one.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {options: {cloud.example/certificate: shop}}}

--- # error: A named address.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  addresses: [{type: NamedAddress, value: edge}]
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # passes: An address and a hostname.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  addresses: [{type: IPAddress, value: 192.0.2.7}, {type: Hostname, value: edge.example}]
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # passes: Another controller.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: mesh, port: 15008, protocol: HBONE}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: other.example/gateway
