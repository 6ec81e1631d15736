--- # error: The usual fault.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  loadBalancerIPs: true
  interfaces: ['*bond']

--- # passes: The same, corrected.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  loadBalancerIPs: true
  interfaces: ['.*bond']
