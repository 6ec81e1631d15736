--- # warning: The usual fault.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  interfaces: [^bond0$]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  interfaces: [^bond0$]
  loadBalancerIPs: true
