--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: other}
spec: {controllerName: example.com/gateway}

--- # warning: A misspelt kind.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example.com
    caCertificateRefs: [{group: '', kind: Configmap, name: authority}]

--- # passes: The right one.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example.com
    caCertificateRefs: [{group: '', kind: ConfigMap, name: authority}]

--- # passes: A kind of the controller's own.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: cart, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example.com
    caCertificateRefs: [{group: example.com, kind: Bundle, name: authority}]

--- # warning: A certificate in a ConfigMap.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: other
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{kind: ConfigMap, name: tls}]}}
