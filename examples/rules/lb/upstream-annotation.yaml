--- # warning: The usual fault.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: site
  namespace: edge
  annotations: {lb.kilic.dev/upstream: edge/origin}
spec:
  parentRef: {name: public}
  listeners: [{name: http, port: 80, protocol: HTTP}]

--- # passes: The same, corrected.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: site
  namespace: edge
  annotations: {lb.kilic.dev/upstream: lb.kilic.dev/v1alpha1/Upstream/edge/origin}
spec:
  parentRef: {name: public}
  listeners: [{name: http, port: 80, protocol: HTTP}]
