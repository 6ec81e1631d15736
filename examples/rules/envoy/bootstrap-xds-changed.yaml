--- # error: A fragment replaces the whole bootstrap by default.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {value: 'stats_flush_interval: 10s'}

--- # passes: The fragment is merged.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      stats_flush_interval: 10s

--- # passes: The fetch timeout may change, and an enum may be a number.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: 'dynamicResources: {ldsConfig: {initialFetchTimeout: 9s, resourceApiVersion: 2}}'

--- # passes: A zero value is not merged.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: 'dynamic_resources: {ads_config: {set_node_on_first_message_only: false}}'

--- # error: A field is added.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'dynamic_resources: {ads_config: {request_timeout: 9s}}'}

--- # warning: A field that Envoy Gateway may not know.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'dynamic_resources: {ads_config: {novelty: 1}}'}

--- # error: Merge appends to a list.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: 'dynamic_resources: {ads_config: {grpc_services: [{envoy_grpc: {cluster_name: xds_cluster}}]}}'

--- # passes: Another cluster is removed.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: remove, path: /static_resources/clusters/0}]}

--- # error: The xDS cluster is removed.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: remove, path: /static_resources/clusters/2}]}

--- # passes: The fetch timeout is patched.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches:
    - {op: replace, path: /dynamic_resources/cds_config/initial_fetch_timeout, value: 9s}
