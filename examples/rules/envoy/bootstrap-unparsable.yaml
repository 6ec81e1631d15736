--- # error: A map where a list belongs.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      stats_sinks: {name: statsd}

--- # passes: A list.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap:
    type: Merge
    value: |
      stats_sinks: [{name: statsd}]

--- # passes: An empty fragment.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: ''}

--- # error: Not YAML.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'a: ['}

--- # error: Not a map.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: '- admin'}

--- # error: A duration without a unit.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'stats_flush_interval: 5'}

--- # passes: A duration in milliseconds.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'stats_flush_interval: 250ms'}

--- # error: A list where a map belongs.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'admin: []'}

--- # error: A map where one value belongs.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'header_prefix: {}'}

--- # error: A nested list.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'static_resources: {clusters: {name: a}}'}

--- # error: Milliseconds in a patch, which Envoy reads itself.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: add, path: /stats_flush_interval, value: 250ms}]}

--- # error: A wrong type deep inside.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: 'admin: {address: {socket_address: {port_value: high}}}'}
