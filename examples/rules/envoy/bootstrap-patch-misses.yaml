--- # error: Replacing a field that the default lacks.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: replace, path: /stats_flush_interval, value: 10s}]

--- # passes: Adding it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: add, path: /stats_flush_interval, value: 10s}]

--- # passes: An index from the end.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: replace, path: /static_resources/clusters/-1/connect_timeout, value: 9s}]

--- # error: An index past the end.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: replace, path: /static_resources/clusters/3/connect_timeout, value: 9s}]

--- # passes: Inside a part that is not modelled.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: replace, path: /admin/address/socket_address/port_value, value: 1}]

--- # passes: What an earlier patch added.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches:
    - {op: add, path: /stats_sinks/-, value: {name: a}}
    - {op: replace, path: /stats_sinks/0/name, value: b}

--- # error: What an earlier patch removed.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: remove, path: /admin}, {op: test, path: /admin, value: {}}]

--- # error: Copying what is not there.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: copy, from: /tracing, path: /node}]}

--- # error: What an earlier patch moved.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: move, from: /admin, path: /tracing}, {op: remove, path: /admin}]

--- # passes: After a jsonPath there is no telling.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: JSONPatch
    jsonPatches: [{op: add, jsonPath: $.admin, path: a, value: 1}, {op: remove, path: /admin/a}]

--- # warning: Older releases have other defaults.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: remove, path: /tracing}]}
--- # configuration
versions: {envoyGateway: "1.8"}
