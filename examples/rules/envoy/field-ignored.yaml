--- # warning: A compressor without its block.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  compressor: [{type: Gzip}]

--- # passes: With its block.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  compressor: [{type: Gzip, gzip: {}}]

--- # passes: Under mergeType a bare entry turns compression off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  mergeType: JSONMerge
  compressor: [{type: Brotli}]

--- # warning: A routing type that does not exist.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  routingType: Pod

--- # passes: One that does.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  routingType: Service

--- # warning: Patches beside Merge.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: '', jsonPatches: [{op: remove, path: /admin}]}

--- # warning: A value beside JSONPatch.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, value: 'admin: {}', jsonPatches: []}

--- # warning: Replicas beside an autoscaler.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes: {envoyDeployment: {replicas: 2}, envoyHpa: {maxReplicas: 4}}

--- # warning: A load balancer class on a NodePort Service.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes: {envoyService: {type: NodePort, loadBalancerClass: metal}}

--- # warning: A patch of a field that pods lack.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes: {envoyDeployment: {patch: {value: {spec: {template: {spec: {hostNet: true}}}}}}}

--- # passes: Go matches field names in any case.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {hostnetwork: true, volumes: null}}}}}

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
--- # shared
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  ports: [{name: http, port: 8080}]

--- # warning: A policy that Envoy Gateway never reads.
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]

--- # passes: Another class may read it.
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: '', kind: Service, name: cart}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: mesh}
spec:
  controllerName: other.example/gateway

--- # warning: Default Gateways beside a parent.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  useDefaultGateways: All
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # warning: Default Gateways alone.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: []
  useDefaultGateways: All
  rules: [{backendRefs: [{name: cart, port: 8080}]}]

--- # passes: No default Gateways.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  useDefaultGateways: None
  rules: [{backendRefs: [{name: cart, port: 8080}]}]
--- # warning: TLS settings for a plain listener on port 443
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata: {name: edge, namespace: infra}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  tls: {minVersion: "1.3"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners:
    - {name: https, port: 443, protocol: HTTP}
