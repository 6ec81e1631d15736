--- # error: A duration in milliseconds.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store
    connect_timeout: 250ms

--- # passes: The same in seconds.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store
    connect_timeout: 0.25s

--- # error: In a clusterwide object.
apiVersion: cilium.io/v2
kind: CiliumClusterwideEnvoyConfig
metadata: {name: store}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.listener.v3.Listener
    name: store
    filter_chains: {}
