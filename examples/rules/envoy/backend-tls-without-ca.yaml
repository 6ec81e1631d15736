--- # warning: TLS with no authority.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {sni: stock.example}

--- # passes: The system's authorities.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {wellKnownCACertificates: System}

--- # passes: An authority of its own.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]}

--- # passes: Verification is off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {insecureSkipVerify: true}

--- # passes: A policy on the Backend.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}

--- # passes: A policy on its only port.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock, sectionName: '443'}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}

--- # warning: A policy on one of two ports.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.7, port: 443}}, {ip: {address: 192.0.2.7, port: 8443}}]
  tls: {}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock, sectionName: '443'}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}

--- # passes [partial]: The policy may be kept elsewhere.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {}
