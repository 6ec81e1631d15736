--- # error: A misspelt type.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Clustr
    name: store

--- # passes: The right one.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store

--- # warning: A field that may be newer than the schemas.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: store
    warm_pool: true

--- # passes: One of Cilium's own filters.
apiVersion: cilium.io/v2
kind: CiliumEnvoyConfig
metadata: {name: store, namespace: shop}
spec:
  resources:
  - '@type': type.googleapis.com/envoy.config.listener.v3.Listener
    name: store
    listener_filters:
    - name: cilium.bpf_metadata
      typed_config: {'@type': type.googleapis.com/cilium.BpfMetadata, is_ingress: true}
