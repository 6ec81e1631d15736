--- # warning: A misspelt field.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      stats_flush_period: 10s

--- # passes: A field in camelCase.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      statsFlushInterval: 10s

--- # warning: Added by a patch.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: add, path: /stats_flush_period, value: 10s}]}

--- # error: A slip in a patch, which reaches Envoy.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: add, path: /admin/profile_pth, value: /tmp/a}]}

--- # warning: A slip that Merge drops.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'admin: {profile_pth: /tmp/a}'}

--- # error: An enum value in lower case.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'admin: {address: {socket_address: {protocol: udp}}}'}

--- # warning: Envoy is told to pass over unknown fields.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--allow-unknown-static-fields]
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: add, path: /stats_sinkss, value: []}]
