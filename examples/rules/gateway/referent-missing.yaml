--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller

--- # warning: The certificate's Secret does not exist.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}]

--- # passes: The Secret exists.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}]
---
apiVersion: v1
kind: Secret
metadata: {name: shop-tls, namespace: shop}
type: kubernetes.io/tls
stringData: {tls.crt: PEM, tls.key: PEM}

--- # passes [partial]: The Secret may be kept elsewhere.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}

--- # passes [metadata-only]: Its metadata is enough.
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

--- # warning: A Gateway's own TLS settings.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  tls:
    backend: {clientCertificateRef: {name: client}}
    frontend:
      default: {validation: {caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]}}
      perPort:
      - {port: 443, tls: {validation: {caCertificateRefs: [{group: '', kind: Secret, name: ca}]}}}
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # warning: A ListenerSet's certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: extra, namespace: shop}
spec:
  parentRef: {name: edge}
  listeners:
  - {name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}

--- # warning: A BackendTLSPolicy's authority.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example
    caCertificateRefs: [{group: '', kind: ClusterTrustBundle, name: roots}]

--- # warning: A Backend's TLS settings.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls:
    caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]
    clientCertificateRef: {name: client}

--- # warning: An EnvoyProxy's client certificate.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {name: client}}

--- # warning: A response body.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  responseOverride:
  - {response: {body: {type: ValueRef, valueRef: {group: '', kind: ConfigMap, name: page}}}}

--- # warning: Client validation.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {clientValidation: {caCertificateRefs: [{name: ca}], crl: {refs: [{name: revoked}]}}}

--- # warning: A filter's credential and body.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  credentialInjection: {credential: {valueRef: {name: token}}}
  directResponse: {body: {valueRef: {group: v1, kind: ConfigMap, name: page}}}

--- # warning: Lua and Wasm sources.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua: [{type: ValueRef, valueRef: {kind: ConfigMap, name: script}}]
  wasm:
  - {code: {http: {tls: {caCertificateRef: {name: web-ca}}}}}
  - {code: {image: {pullSecretRef: {name: pull}, tls: {caCertificateRef: {name: registry-ca}}}}}

--- # warning: Everything that a SecurityPolicy reads.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  apiKeyAuth: {credentialRefs: [{name: keys}]}
  basicAuth: {users: {name: staff}}
  extAuth: {contextExtensions: [{valueRef: {kind: ConfigMap, name: context, key: a}}]}
  jwt: {providers: [{name: a, localJWKS: {valueRef: {kind: ConfigMap, name: jwks}}}]}
  oidc: {clientIDRef: {name: id}, clientSecret: {name: login}}

--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  ports: [{name: http, port: 8080}]

--- # warning: A route's filter.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - filters:
    - type: ExtensionRef
      extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: extra}

--- # warning: What a route's filter needs.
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

--- # warning: What a route's Backend needs.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: stock}]}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]}

--- # warning: What the policy on a route's Service needs.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example
    caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]

--- # passes: The policy on the port comes before the one on the Service.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
  validation:
    hostname: cart.example
    caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: port, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart, sectionName: http}]
  validation: {hostname: cart.example, wellKnownCACertificates: System}

--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]
--- # shared
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: parent, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  basicAuth: {users: {name: staff}}

--- # warning: A merged policy inherits a missing Secret.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  mergeType: JSONMerge

--- # passes: Without mergeType it inherits nothing.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  cors: {}

--- # passes: It names a Secret of its own.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]
  mergeType: JSONMerge
  basicAuth: {users: {name: own}}
---
apiVersion: v1
kind: Secret
metadata: {name: own, namespace: shop}
