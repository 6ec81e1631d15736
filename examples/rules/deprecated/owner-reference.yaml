--- # warning [audit]: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata:
  name: office
  ownerReferences: [{apiVersion: gateway.networking.k8s.io/v1beta1, kind: GatewayClass, name: edge, uid: u}]
spec:
  externalCIDRs: [192.0.2.0/24]

--- # passes [audit]: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata:
  name: office
  ownerReferences: [{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, name: edge, uid: u}]
spec:
  externalCIDRs: [192.0.2.0/24]
