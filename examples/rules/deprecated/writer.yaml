--- # warning [audit]: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata:
  name: office
  managedFields: [{manager: helm, operation: Update, apiVersion: cilium.io/v2alpha1}]
spec:
  externalCIDRs: [192.0.2.0/24]

--- # passes [audit]: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata:
  name: office
  managedFields: [{manager: helm, operation: Update, apiVersion: cilium.io/v2}]
spec:
  externalCIDRs: [192.0.2.0/24]
