--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: cilium}
spec: {controllerName: io.cilium/gateway-controller}

--- # error: The wildcard covers the passthrough name.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: cilium
  listeners:
  - {name: web, port: 443, protocol: HTTPS, hostname: '*.example.com', tls: {certificateRefs: [{name: tls}]}}
  - {name: vault, port: 443, protocol: TLS, hostname: vault.example.com, tls: {mode: Passthrough}}

--- # passes: It does not.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: cilium
  listeners:
  - {name: web, port: 443, protocol: HTTPS, hostname: '*.example.com', tls: {certificateRefs: [{name: tls}]}}
  - {name: vault, port: 443, protocol: TLS, hostname: vault.example.net, tls: {mode: Passthrough}}

--- # warning: On an older release.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: cilium
  listeners:
  - {name: web, port: 443, protocol: HTTPS, hostname: '*.example.com', tls: {certificateRefs: [{name: tls}]}}
  - {name: vault, port: 443, protocol: TLS, hostname: vault.example.com, tls: {mode: Passthrough}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: cilium, namespace: system}
spec:
  selector: {matchLabels: {app: cilium}}
  template:
    metadata: {labels: {app: cilium}}
    spec:
      containers:
      - name: main
        image: quay.io/cilium/cilium:v1.18.2

--- # passes: Under Envoy Gateway.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, hostname: '*.example.com', tls: {certificateRefs: [{name: tls}]}}
  - {name: vault, port: 443, protocol: TLS, hostname: vault.example.com, tls: {mode: Passthrough}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
