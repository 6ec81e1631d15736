--- # error: Both before and after.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  filterOrder:
  - {name: envoy.filters.http.lua, before: envoy.filters.http.wasm}
  - {name: envoy.filters.http.lua, after: envoy.filters.http.wasm}

--- # passes: Only before.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  filterOrder: [{name: envoy.filters.http.lua, before: envoy.filters.http.wasm}]

--- # error: A circle of three.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  filterOrder:
  - {name: envoy.filters.http.lua, before: envoy.filters.http.wasm}
  - {name: envoy.filters.http.wasm, before: envoy.filters.http.cors}
  - {name: envoy.filters.http.lua, after: envoy.filters.http.cors}

--- # passes: One order said twice.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  filterOrder:
  - {name: envoy.filters.http.lua, before: envoy.filters.http.wasm}
  - {name: envoy.filters.http.wasm, after: envoy.filters.http.lua}
