--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller

--- # warning: The Gateway has no such listener.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: retries, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge, sectionName: http}]

--- # passes: The listener's name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: retries, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge, sectionName: web}]

--- # warning: A route whose rules have no names.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart, sectionName: pay}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # passes: A named rule.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart, sectionName: pay}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{name: pay, backendRefs: [{name: cart, port: 8080}]}]

--- # warning: A listener of a ListenerSet.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs:
  - {group: gateway.networking.k8s.io, kind: ListenerSet, name: extra, sectionName: web}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: extra, namespace: shop}
spec:
  parentRef: {name: edge}
  listeners: [{name: alt, port: 8080, protocol: HTTP}]

--- # warning: A Service port goes by its name.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart, sectionName: '8443'}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}
---
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  ports: [{name: https, port: 8443}]

--- # passes: That name.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart, sectionName: https}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}
---
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  ports: [{name: https, port: 8443}]

--- # warning: A port of a ServiceImport.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: multicluster.x-k8s.io, kind: ServiceImport, name: cart, sectionName: tls}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata: {name: cart, namespace: shop}
spec:
  ports: [{name: https, port: 8443}]

--- # warning: A Backend port goes by its number.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock, sectionName: https}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints:
  - {fqdn: {hostname: stock.example, port: 443}}
  - {ip: {address: 192.0.2.7, port: 8443}}

--- # passes: That number.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock, sectionName: '443'}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]

--- # passes: A Backend without endpoints has any port.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock, sectionName: '443'}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  type: DynamicResolver
