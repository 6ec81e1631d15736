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

--- # warning: A misspelt Gateway.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: egde}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # passes: The Gateway exists.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # warning: The Gateway is in another namespace.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: blog}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # passes: That namespace is named.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: blog}
spec:
  parentRefs: [{name: edge, namespace: shop}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # warning: A ListenerSet as the parent.
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{kind: ListenerSet, name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # warning: The parent of a ListenerSet.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: extra, namespace: shop}
spec:
  parentRef: {name: inner}
  listeners: [{name: alt, port: 8080, protocol: HTTP}]

--- # passes: A mesh route, and another project's Gateway.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs:
  - {group: '', kind: Service, name: cart}
  - {group: mesh.example, kind: Gateway, name: inner}
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # passes [partial]: The Gateway may be kept elsewhere.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: inner}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # passes [stale]: The watches were cut.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: inner}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]
