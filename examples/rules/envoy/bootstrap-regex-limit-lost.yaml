--- # warning: The runtime layers are removed.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: remove, path: /layered_runtime}]

--- # passes: Something else is removed.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: remove, path: /overload_manager}]

--- # warning: Only the key is removed.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches:
    - {op: remove, path: /layered_runtime/layers/0/static_layer/re2.max_program_size.error_level}

--- # passes: The key in nested form.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches:
    - op: replace
      path: /layered_runtime/layers/0/static_layer
      value: {re2: {max_program_size: {error_level: 1000}}}

--- # passes: A layer on disk may set it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches:
    - op: replace
      path: /layered_runtime/layers/0
      value: {name: disk, disk_layer: {symlink_root: /runtime}}

--- # warning: An admin layer starts empty.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches:
    - {op: replace, path: /layered_runtime/layers/0, value: {name: admin, admin_layer: {}}}
