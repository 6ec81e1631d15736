--- # warning: The Secret has another key.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {provider: {issuer: 'https://id.example'}, clientID: shop, clientSecret: {name: login}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {secret: example}

--- # passes: The key that is read.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {provider: {issuer: 'https://id.example'}, clientID: shop, clientSecret: {name: login}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {client-secret: example}

--- # passes [metadata-only]: A cluster's Secrets are never read.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {provider: {issuer: 'https://id.example'}, clientID: shop, clientSecret: {name: login}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {secret: example}

--- # warning: An empty value.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {clientIDRef: {name: login}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {client-id: ''}

--- # warning: No password file.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  basicAuth: {users: {name: staff}}
---
apiVersion: v1
kind: Secret
metadata: {name: staff, namespace: shop}
stringData: {users: example}

--- # warning: Passwords that are not SHA digests.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  basicAuth: {users: {name: staff}}
---
apiVersion: v1
kind: Secret
metadata: {name: staff, namespace: shop}
stringData: {.htpasswd: 'ann:example'}

--- # passes: SHA digests.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  basicAuth: {users: {name: staff}}
---
apiVersion: v1
kind: Secret
metadata: {name: staff, namespace: shop}
stringData: {.htpasswd: 'ann:{SHA}AAAAAAAAAAAAAAAAAAAAAAAAAAA='}

--- # warning: The key that the reference names.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  extAuth: {contextExtensions: [{valueRef: {kind: ConfigMap, name: context, key: a}}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: context, namespace: shop}
data: {b: x}

--- # warning: An empty ConfigMap as a script.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua: [{type: ValueRef, valueRef: {kind: ConfigMap, name: script}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: script, namespace: shop}

--- # passes: A script under any key.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua: [{type: ValueRef, valueRef: {kind: ConfigMap, name: script}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: script, namespace: shop}
data: {main.lua: x}

--- # passes: An authority under its key.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ca, namespace: shop}
data: {ca.crt: x, note: x}

--- # passes: An authority under the only key.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ca, namespace: shop}
binaryData: {root.pem: eA==}

--- # warning: An authority under one of two other keys.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ca, namespace: shop}
data: {root.pem: x, note: x}

--- # warning: Client validation does not read tls.crt.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {clientValidation: {caCertificateRefs: [{name: ca}]}}
---
apiVersion: v1
kind: Secret
metadata: {name: ca, namespace: shop}
stringData: {tls.crt: x, tls.key: x}

--- # warning: A client certificate without its key.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {name: client}}
---
apiVersion: v1
kind: Secret
metadata: {name: client, namespace: shop}
stringData: {tls.crt: x}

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
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  ports: [{name: http, port: 8080}]

--- # passes: A certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}
---
apiVersion: v1
kind: Secret
metadata: {name: shop-tls, namespace: shop}
type: kubernetes.io/tls
data: {tls.crt: eA==, tls.key: eA==}

--- # warning: An Opaque one.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}
---
apiVersion: v1
kind: Secret
metadata: {name: shop-tls, namespace: shop}
data: {tls.crt: eA==, tls.key: eA==}

--- # passes: The same on another controller.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}
---
apiVersion: v1
kind: Secret
metadata: {name: shop-tls, namespace: shop}
data: {tls.crt: eA==, tls.key: eA==}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: other.example/gateway

--- # passes: A certificate that a server supplies.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}
---
apiVersion: v1
kind: Secret
metadata: {name: shop-tls, namespace: shop}
type: gateway.envoyproxy.io/sds

--- # warning: What a route's filter reads.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - filters:
    - type: ExtensionRef
      extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: extra}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  credentialInjection: {credential: {valueRef: {name: token}}}
---
apiVersion: v1
kind: Secret
metadata: {name: token, namespace: shop}
stringData: {token: x}
