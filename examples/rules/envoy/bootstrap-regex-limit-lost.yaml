--- # warning: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: remove, path: /layered_runtime}]

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: remove, path: /overload_manager}]
