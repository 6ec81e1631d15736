--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {loadBalancerSourceRanges: [192.0.2.7]}}}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {loadBalancerSourceRanges: [192.0.2.7/24]}}}
