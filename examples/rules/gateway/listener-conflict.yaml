--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller

--- # error: HTTP and TCP on one port.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 53, protocol: HTTP}, {name: dns, port: 53, protocol: TCP}]

--- # passes: TCP and UDP may share a port.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: udp, port: 53, protocol: UDP}, {name: tcp, port: 53, protocol: TCP}]

--- # error: The same port, protocol and hostname.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: a, port: 80, protocol: HTTP, hostname: a.example}
  - {name: b, port: 80, protocol: HTTP, hostname: a.example}

--- # error: Two UDP listeners.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: a, port: 53, protocol: UDP}, {name: b, port: 53, protocol: UDP}]

--- # passes: Different hostnames.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 80, protocol: HTTP}
  - {name: www, port: 80, protocol: HTTP, hostname: www.example}

--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  allowedListeners: {namespaces: {from: All}}
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # warning: The Gateway keeps its port from a ListenerSet.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: extra, namespace: shop}
spec:
  parentRef: {name: edge}
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # warning: The older ListenerSet keeps the port.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: blue, namespace: shop, creationTimestamp: '2026-02-01T00:00:00Z'}
spec:
  parentRef: {name: edge}
  listeners: [{name: db, port: 5432, protocol: TCP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: green, namespace: shop, creationTimestamp: '2026-01-01T00:00:00Z'}
spec:
  parentRef: {name: edge}
  listeners: [{name: db, port: 5432, protocol: TCP}]

--- # passes: This is the older one.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: blue, namespace: shop, creationTimestamp: '2026-01-01T00:00:00Z'}
spec:
  parentRef: {name: edge}
  listeners: [{name: db, port: 5432, protocol: TCP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: green, namespace: shop, creationTimestamp: '2026-02-01T00:00:00Z'}
spec:
  parentRef: {name: edge}
  listeners: [{name: db, port: 5432, protocol: TCP}]

--- # passes: The rival has lost the port to the Gateway.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: blue, namespace: shop}
spec:
  parentRef: {name: edge}
  listeners: [{name: www, port: 80, protocol: HTTP, hostname: www.example}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: green, namespace: shop}
spec:
  parentRef: {name: edge}
  listeners: [{name: raw, port: 80, protocol: TCP}]

--- # passes: The Gateway does not admit the rival.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: blue, namespace: shop}
spec:
  parentRef: {name: edge}
  listeners: [{name: db, port: 5432, protocol: TCP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: green, namespace: blog}
spec:
  parentRef: {name: edge, namespace: shop}
  listeners: [{name: db, port: 5432, protocol: TCP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  allowedListeners: {namespaces: {from: Same}}
  listeners: [{name: web, port: 80, protocol: HTTP}]
