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

--- # passes: Cilium 1.17 has no v2 yet.
apiVersion: cilium.io/v2alpha1
kind: CiliumCIDRGroup
metadata: {name: office}
spec:
  externalCIDRs: [192.0.2.0/24]
--- # configuration
versions: {cilium: "1.17"}

--- # warning: A kind that is renamed.
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: ReferencePolicy
metadata: {name: routes, namespace: billing}
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}]
  to: [{group: "", kind: Service}]

--- # warning: A kind with no successor.
apiVersion: cilium.io/v2
kind: CiliumExternalWorkload
metadata: {name: vm}
spec: {}

--- # passes: An alpha version that is still the only one.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec: {loadBalancerIPs: true}
