--- # error: Merge is not a type here.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {type: Merge, value: {spec: {minReadySeconds: 5}}}

--- # passes: JSONMerge is.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {type: JSONMerge, value: {spec: {minReadySeconds: 5}}}

--- # passes: The default type.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {patch: {value: {}}}}}

--- # error: JSONPatch on a Service.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {patch: {type: JSONPatch, value: {}}}}}
