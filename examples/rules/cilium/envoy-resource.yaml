--- # error: Two clusters of one name.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store

--- # passes: A cluster and a listener may share one.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store
  - '@type': type.googleapis.com/envoy.config.listener.v3.Listener
    name: store

--- # error: No name.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.listener.v3.Listener

--- # error: A type that is no resource.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.route.v3.VirtualHost
    name: all
    domains: ['*']
