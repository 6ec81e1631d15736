--- # error: The usual fault.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  rules:
    - matches: [{headers: [{name: tier, value: a}, {name: tier, value: b}]}]
      backendRefs: [{name: shop, port: 80}]

--- # passes: The same, corrected.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  rules:
    - matches: [{headers: [{name: tier, value: a}]}, {headers: [{name: tier, value: b}]}]
      backendRefs: [{name: shop, port: 80}]
