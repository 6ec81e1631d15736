--- # error: The usual fault.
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

--- # passes: The same, corrected.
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
