--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {containers: [{name: proxy, tty: true}]}}}}}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {containers: [{name: envoy, tty: true}]}}}}}
