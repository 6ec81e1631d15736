--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: replace, path: /stats_flush_interval, value: 10s}]

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: add, path: /stats_flush_interval, value: 10s}]
