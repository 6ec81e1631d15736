--- # warning: The prefix is missing.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: site
  namespace: edge
  annotations: {lb.kilic.dev/upstream: edge/origin}
spec:
  parentRef: {name: public}
  listeners: [{name: http, port: 80, protocol: HTTP}]

--- # passes: The full reference.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: site
  namespace: edge
  annotations: {lb.kilic.dev/upstream: lb.kilic.dev/v1alpha1/Upstream/edge/origin}
spec:
  parentRef: {name: public}
  listeners: [{name: http, port: 80, protocol: HTTP}]

--- # warning: The name is missing.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: extra
  namespace: shop
  annotations: {lb.kilic.dev/upstream: lb.kilic.dev/v1alpha1/Upstream/edge}
spec:
  parentRef: {name: edge}
  listeners: [{name: alt, port: 8080, protocol: HTTP}]

--- # passes: No annotation.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: extra, namespace: shop}
spec:
  parentRef: {name: edge}
  listeners: [{name: alt, port: 8080, protocol: HTTP}]
