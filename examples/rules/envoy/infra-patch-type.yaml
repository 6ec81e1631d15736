--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {type: Merge, value: {spec: {minReadySeconds: 5}}}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {type: JSONMerge, value: {spec: {minReadySeconds: 5}}}
