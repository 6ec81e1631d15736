--- # error: A virtual host without domains.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.route.v3.RouteConfiguration
    name: store
    virtual_hosts: [{name: all}]

--- # passes: With one.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.route.v3.RouteConfiguration
    name: store
    virtual_hosts: [{name: all, domains: ['*']}]

--- # passes: What Cilium fills in is left out.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.listener.v3.Listener
    name: store
    filter_chains:
    - filters:
      - name: envoy.filters.network.http_connection_manager
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
          stat_prefix: store
          rds: {route_config_name: store}
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store
    type: EDS
    typed_extension_protocol_options:
      envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
        '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
