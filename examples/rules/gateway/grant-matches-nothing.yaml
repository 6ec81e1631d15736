--- # warning: The usual fault.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: '', kind: HTTPRoute, namespace: shop}]
  to: [{group: '', kind: Service}]

--- # passes: The same, corrected.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}]
  to: [{group: '', kind: Service}]
