--- # error: 1000 is not a prime.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  loadBalancer: {type: ConsistentHash, consistentHash: {type: SourceIP, tableSize: 1000}}

--- # passes: 1009 is.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  loadBalancer: {type: ConsistentHash, consistentHash: {type: SourceIP, tableSize: 1009}}

--- # error: A prime above the largest size.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  loadBalancer: {consistentHash: {tableSize: 5000077}}

--- # error: In a service's settings.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  extAuth: {grpc: {backendSettings: {loadBalancer: {consistentHash: {tableSize: 1}}}}}
