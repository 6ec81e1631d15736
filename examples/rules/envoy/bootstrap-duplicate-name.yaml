--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      layered_runtime: {layers: [{name: global_config, static_layer: {shop.sale: true}}]}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      layered_runtime: {layers: [{name: shop, static_layer: {shop.sale: true}}]}
