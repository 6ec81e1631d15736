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

--- # error: A look-ahead.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{path: {type: RegularExpression, value: '/(?!admin).*'}}]

--- # passes: RE2 syntax.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{path: {type: RegularExpression, value: '/items/[0-9]+'}}]

--- # passes: Another controller.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: example.com/gateway

--- # warning: A second parent may serve the route.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}, {group: '', kind: Service, name: cart}]
  rules: [{matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]}]

--- # warning: Without a namespace, the parent may be another.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # passes: The class is not known.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: public
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # error: The configuration stands in for the class.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: public
  listeners: [{name: web, port: 80, protocol: HTTP}]
--- # configuration
gatewayClasses: {public: gateway.envoyproxy.io/gatewayclass-controller}

--- # passes [patch]: A patch without parents.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  rules: [{matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]}]

--- # error [patch]: The stored route has them.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  rules: [{matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # error: Headers and query parameters.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches:
    - headers: [{name: a, type: RegularExpression, value: '*'}]
      queryParams: [{name: a, type: RegularExpression, value: (}]

--- # passes: An exact match is no expression.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [{headers: [{name: a, value: '*'}]}]}]

--- # error: Go takes it, and RE2 does not.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [{path: {type: RegularExpression, value: '/\p{Letter}'}}]}]

--- # error: A gRPC method and header.
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches:
    - method: {type: RegularExpression, service: '*', method: (}
      headers: [{name: a, type: RegularExpression, value: '*'}]

--- # error: A filter's cookies and rewrites.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  matches: [{cookies: [{name: a, type: RegularExpression, value: '*'}]}]
  urlRewrite: {path: {replaceRegexMatch: {pattern: (}}, hostname: {pathRegex: {pattern: (}}}

--- # warning: The route that uses such a filter.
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
  urlRewrite: {path: {replaceRegexMatch: {pattern: (}}}

--- # error: A rate limit's path.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit:
    global: {rules: [{clientSelectors: [{path: {type: RegularExpression, value: '*'}}]}]}

--- # error: An authorization's path.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  authorization: {rules: [{operation: {path: {type: RegularExpression, value: '*'}}}]}

--- # error: A metric's name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {matches: [{type: RegularExpression, value: '*'}]}}

--- # warning: A response header that goes to Envoy unchecked.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  responseOverride:
  - {match: {responseHeaders: [{name: a, value: {type: RegularExpression, value: '*'}}]}}

--- # warning: So does a header that denies redirects.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  oidc: {denyRedirect: {headers: [{name: a, type: RegularExpression, value: '*'}]}}

--- # warning: And a client policy's matchers.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  headers:
    earlyRequestHeaders: {removeOnMatch: [{type: RegularExpression, value: '*'}]}
    lateResponseHeaders: {removeOnMatch: [{type: RegularExpression, value: '*'}]}
  http1: {ignoredUpgradeTypes: [{type: RegularExpression, value: '*'}]}
  tls:
    clientValidation:
      subjectAltNames:
        dnsNames: [{type: RegularExpression, value: '*'}]
        emailAddresses: [{type: RegularExpression, value: '*'}]
        ipAddresses: [{type: RegularExpression, value: '*'}]
        otherNames: [{type: RegularExpression, value: '*'}]
        uris: [{type: RegularExpression, value: '*'}]

--- # error: Under Cilium.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{path: {type: RegularExpression, value: '/items/([0-9]+'}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: cilium
  listeners:
  - {name: web, port: 8000, protocol: HTTP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: cilium}
spec: {controllerName: io.cilium/gateway-controller}
