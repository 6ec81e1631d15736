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
--- # warning: The solver still names the old ingress controller
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: acme}
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme}
    solvers:
      - http01:
          ingress: {ingressClassName: nginx}
--- # passes: It names a Gateway with an HTTP listener
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: acme}
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme}
    solvers:
      - http01:
          gatewayHTTPRoute: {parentRefs: [{name: public, namespace: shop}]}
--- # warning: The Gateway has only HTTPS
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: acme}
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme}
    solvers:
      - http01:
          gatewayHTTPRoute: {parentRefs: [{name: public, namespace: shop}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: public, namespace: shop}
spec:
  gatewayClassName: main
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: shop.example.com
      tls: {certificateRefs: [{name: shop-tls}]}
--- # warning: The listener was renamed
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: acme}
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme}
    solvers:
      - http01:
          gatewayHTTPRoute: {parentRefs: [{name: public, namespace: shop, sectionName: web}]}
--- # passes [partial]: The class may be elsewhere
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: acme}
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme}
    solvers:
      - http01:
          ingress: {ingressClassName: nginx}
