--- # error: Adding a Secret of the reserved name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: tuning, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret
    name: system_ca_certificates
    operation: {op: add, path: '', value: {name: system_ca_certificates}}

--- # passes: Another name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: tuning, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret
    name: shop_ca_certificates
    operation: {op: add, path: '', value: {name: shop_ca_certificates}}

--- # error: Editing it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret
    name: system_ca_certificates
    operation: {op: remove, path: /validation_context}

--- # error: Renaming another Secret to it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret
    name: shop
    operation: {op: replace, path: /name, value: system_ca_certificates}

--- # warning: Before 1.9.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret
    name: system_ca_certificates
    operation: {op: remove, path: /validation_context}
--- # configuration
versions: {envoyGateway: "1.8"}

--- # passes: A cluster may have the name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: system_ca_certificates
    operation: {op: remove, path: /metadata}
