--- # error: A suite of TLS 1.3.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: [TLS_AES_256_GCM_SHA384]}

--- # passes: A suite of TLS 1.2.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: [ECDHE-RSA-AES256-GCM-SHA384]}

--- # error: Envoy Gateway takes no groups.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: ['[AES128-SHA|AES256-SHA]']}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}

--- # warning: Before 1.8 it does not look.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: ['[AES128-SHA|AES256-SHA]']}
--- # configuration
versions: {envoyGateway: "1.7"}

--- # error: A suite of TLS 1.3 beside one of 1.2.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: [TLS_AES_128_GCM_SHA256, AES128-SHA]}

--- # warning: The same before 1.8.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: [TLS_AES_128_GCM_SHA256, AES128-SHA]}
--- # configuration
versions: {envoyGateway: "1.7"}

--- # warning: No targeted listener terminates TLS.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: [TLS_AES_128_GCM_SHA256]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # passes: An IANA name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {ciphers: [TLS_RSA_WITH_AES_128_CBC_SHA]}

--- # passes: Towards backends, Envoy passes over a suite of TLS 1.3.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {ciphers: [TLS_AES_128_GCM_SHA256, AES128-SHA]}

--- # error: Unless no other is left.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {ciphers: [TLS_AES_128_GCM_SHA256]}

--- # passes: Groups, and BoringSSL's other names.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {ciphers: ['[AES128-SHA|AES256-SHA]', ALL, ECDHE-RSA-AES128-SHA256]}

--- # warning: A suite that Envoy lacks.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {ciphers: [DHE-RSA-AES128-SHA]}

--- # warning: Curves and an algorithm that it lacks.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {ecdhCurves: [secp256r1, P-224], signatureAlgorithms: [ecdsa_sha256]}

--- # passes: An older release may have the curve.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {ecdhCurves: [P-224]}
--- # configuration
versions: {envoyGateway: "1.7"}

--- # passes: Those that it has.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS:
    ecdhCurves: ['X25519:P-256', X25519MLKEM768]
    signatureAlgorithms: [RSA+SHA256, mldsa44]
