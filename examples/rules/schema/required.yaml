--- # error: A backend without a name.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  rules:
    - backendRefs: [{port: 80}]

--- # passes: With a name.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  rules:
    - backendRefs: [{name: shop, port: 80}]

--- # error: A null counts as missing.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: null
  listeners: [{name: web, port: 80, protocol: HTTP}]

--- # passes [patch]: A patch may leave a field out.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  listeners: [{name: web}]

--- # error [patch]: But not the key of a list item.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  listeners: [{port: 80}]

--- # error: The object has no name.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {}
spec: {}
