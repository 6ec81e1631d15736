--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata: {name: offices}
spec:
  externalCIDRs: [10.020.0.0/16]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata: {name: offices}
spec:
  externalCIDRs: [10.20.0.0/16]
