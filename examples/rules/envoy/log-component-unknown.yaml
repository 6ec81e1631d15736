--- # warning: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {routing: debug}}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {router: debug}}
