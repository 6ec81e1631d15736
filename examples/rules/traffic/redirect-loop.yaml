--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: edge}]}}
--- # warning: To HTTPS, on both listeners
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: secure, namespace: infra}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules:
    - filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]
--- # passes: On the HTTP listener alone
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: secure, namespace: infra}
spec:
  parentRefs: [{name: edge, namespace: infra, sectionName: http}]
  rules:
    - filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]
--- # warning: To its own hostname
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: www, namespace: infra}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [example.com, www.example.com]
  rules:
    - filters: [{type: RequestRedirect, requestRedirect: {hostname: www.example.com}}]
--- # passes: To another hostname
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: www, namespace: infra}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [example.com]
  rules:
    - filters: [{type: RequestRedirect, requestRedirect: {hostname: www.example.com}}]
--- # passes: Only with a header
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: secure, namespace: infra}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules:
    - matches: [{headers: [{name: X-Forwarded-Proto, value: http}]}]
      filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]
