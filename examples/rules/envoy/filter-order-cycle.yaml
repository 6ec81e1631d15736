--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  filterOrder:
  - {name: envoy.filters.http.lua, before: envoy.filters.http.wasm}
  - {name: envoy.filters.http.lua, after: envoy.filters.http.wasm}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  filterOrder: [{name: envoy.filters.http.lua, before: envoy.filters.http.wasm}]
