--- # warning: The annotation names no Upstream.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: site
  namespace: edge
  annotations: {lb.kilic.dev/upstream: lb.kilic.dev/v1alpha1/Upstream/edge/origin}
spec:
  parentRef: {name: public}
  listeners: [{name: http, port: 80, protocol: HTTP}]

--- # passes: The Upstream exists.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: site
  namespace: edge
  annotations: {lb.kilic.dev/upstream: lb.kilic.dev/v1alpha1/Upstream/edge/origin}
spec:
  parentRef: {name: public}
  listeners: [{name: http, port: 80, protocol: HTTP}]
---
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: edge}
spec: {fqdn: 'origin.example.org'}

--- # shared
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: edge}
spec:
  fqdn: origin.example

--- # warning: A route looks in its own namespace.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: lb.kilic.dev, kind: Upstream, name: origin, port: 80}]}]

--- # passes: Unless it names another.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{group: lb.kilic.dev, kind: Upstream, name: origin, namespace: edge, port: 80}]

--- # passes: Another project's Upstream.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: example.org, kind: Upstream, name: origin, port: 80}]}]

--- # passes [partial]: The Upstream may be kept elsewhere.
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: lb.kilic.dev, kind: Upstream, name: origin, port: 80}]}]
