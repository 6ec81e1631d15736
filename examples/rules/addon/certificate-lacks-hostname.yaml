--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: main}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
--- # shared
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: shop, namespace: shop}
spec:
  secretName: shop-tls
  issuerRef: {kind: ClusterIssuer, name: acme}
  dnsNames: ["*.example.com"]
--- # warning: A wildcard does not cover its own domain
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {cert-manager.io/cluster-issuer: acme}
spec:
  gatewayClassName: main
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: example.com
      tls: {certificateRefs: [{name: shop-tls}]}
--- # passes: It covers one label
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {cert-manager.io/cluster-issuer: acme}
spec:
  gatewayClassName: main
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: shop.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
--- # warning: It does not cover two
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
  namespace: shop
  annotations: {cert-manager.io/cluster-issuer: acme}
spec:
  gatewayClassName: main
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: eu.shop.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
