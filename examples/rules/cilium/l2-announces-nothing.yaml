--- # warning: Neither kind of address.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  interfaces: [^bond0$]

--- # passes: Load balancer addresses.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: office}
spec:
  interfaces: [^bond0$]
  loadBalancerIPs: true

--- # warning: Both are off.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: main}
spec:
  loadBalancerIPs: false
  externalIPs: false

--- # passes: External addresses.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: main}
spec:
  externalIPs: true
