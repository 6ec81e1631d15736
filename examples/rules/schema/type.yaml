--- # error: YAML reads No as a boolean.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  allowFirstLastIPs: No
  blocks: [{cidr: 192.0.2.0/24}]

--- # passes: In quotes it is text.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  allowFirstLastIPs: "No"
  blocks: [{cidr: 192.0.2.0/24}]

--- # error: A number where text belongs.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  blocks: [{start: 7}]

--- # error: A number in quotes.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: '80'}]}]

--- # error: A label that is not text.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop, labels: {version: 2}}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: cart, port: 8080}]}]
