--- # warning: The usual fault.
apiVersion: cilium.io/v2alpha1
kind: CiliumCIDRGroup
metadata: {name: office}
spec:
  externalCIDRs: [192.0.2.0/24]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata: {name: office}
spec:
  externalCIDRs: [192.0.2.0/24]
