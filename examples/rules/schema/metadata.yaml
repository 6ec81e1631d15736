--- # error: A name that Kubernetes refuses.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: Edge_Pool}
spec:
  blocks: [{cidr: 192.0.2.0/24}]

--- # passes: A valid name.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  blocks: [{cidr: 192.0.2.0/24}]

--- # error: A namespace, labels and an annotation.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: Shop, labels: {a/b/c: d, team: a b}, annotations: {a b: c}}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # error: A finalizer and owners.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: cart
  namespace: shop
  finalizers: [a b]
  ownerReferences:
  - {apiVersion: v1, kind: Service, name: a, controller: true}
  - {apiVersion: v1, kind: Service, name: b, uid: b, controller: true}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # error: A prefix that cannot start a name.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop, generateName: Cart-}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]
