--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: main}
spec: {controllerName: istio.io/gateway-controller}
--- # warning: Two hostnames share a Secret
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {cert-manager.io/cluster-issuer: acme}
spec:
  gatewayClassName: main
  listeners:
    - name: shop
      protocol: HTTPS
      port: 443
      hostname: shop.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
    - name: admin
      protocol: HTTPS
      port: 443
      hostname: admin.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
--- # passes: Each has its own
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {cert-manager.io/cluster-issuer: acme}
spec:
  gatewayClassName: main
  listeners:
    - name: shop
      protocol: HTTPS
      port: 443
      hostname: shop.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
    - name: admin
      protocol: HTTPS
      port: 443
      hostname: admin.example.com
      tls: {certificateRefs: [{name: admin-tls}]}
--- # passes: Envoy Gateway turns HTTP/2 off
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {cert-manager.io/cluster-issuer: acme}
spec:
  gatewayClassName: main
  listeners:
    - name: shop
      protocol: HTTPS
      port: 443
      hostname: shop.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
    - name: admin
      protocol: HTTPS
      port: 443
      hostname: admin.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: main}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
