--- # error: A value out of range.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'stats_flush_interval: 10m'}

--- # passes: One in range.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'stats_flush_interval: 1m'}

--- # passes: The default supplies the rest of the address.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'admin: {address: {socket_address: {port_value: 9901}}}'}

--- # error: An item of a list is whole.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'static_resources: {clusters: [{connect_timeout: 1s}]}'}

--- # error: Added by a patch.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: add, path: /stats_flush_interval, value: 600s}]}
