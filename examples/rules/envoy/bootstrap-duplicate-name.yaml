--- # error: Merge appends a second global_config.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      layered_runtime: {layers: [{name: global_config, static_layer: {shop.sale: true}}]}

--- # passes: A layer with a new name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      layered_runtime: {layers: [{name: shop, static_layer: {shop.sale: true}}]}

--- # error: Two clusters of one name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'static_resources: {clusters: [{name: a}, {name: a}]}'}

--- # passes: Two clusters.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'static_resources: {clusters: [{name: a}, {name: b}]}'}

--- # warning: The default has prometheus_stats while Prometheus is on.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'static_resources: {clusters: [{name: prometheus_stats}]}'}

--- # passes: Prometheus is off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {prometheus: {disable: true}}}
  bootstrap: {type: Merge, value: 'static_resources: {clusters: [{name: prometheus_stats}]}'}
