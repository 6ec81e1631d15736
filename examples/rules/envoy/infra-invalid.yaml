--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        container: {resources: {requests: {cpu: 2}, limits: {cpu: 500m}}}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        container: {resources: {requests: {cpu: 500m}, limits: {cpu: 2}}}
