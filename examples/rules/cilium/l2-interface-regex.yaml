--- # error: A glob.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  loadBalancerIPs: true
  interfaces: ['*bond']

--- # passes: A regular expression.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  loadBalancerIPs: true
  interfaces: ['.*bond']
