--- # warning: An HTTPRoute is not in the core group.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: '', kind: HTTPRoute, namespace: shop}]
  to: [{group: '', kind: Service}]

--- # passes: Each kind under its own group.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}]
  to: [{group: '', kind: Service}]

--- # warning: The core group is not called core.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}]
  to: [{group: core, kind: Service}]

--- # warning: A group with its version.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: gateway.networking.k8s.io/v1, kind: HTTPRoute, namespace: shop}]
  to: [{group: '', kind: Service}]

--- # warning: Another well-known group.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: gateway.networking.k8s.io, kind: SecurityPolicy, namespace: shop}]
  to: [{group: '', kind: Secret}]

--- # passes: Another project's kind of the same name, and an unknown kind.
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata: {name: shop-routes, namespace: billing}
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}]
  to: [{group: serving.knative.dev, kind: Service}, {group: '', kind: Pool}]
