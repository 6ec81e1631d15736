# Each entry maps `kinds` at `from` to `to`, and to `toKind` if the kind is renamed. With no `to`, nothing
# replaces it as it is. A successor may have an entry of its own.

- kinds: [CiliumLoadBalancerIPPool, CiliumCIDRGroup, CiliumBGPClusterConfig, CiliumBGPNodeConfig, CiliumBGPPeerConfig,
          CiliumBGPAdvertisement, CiliumBGPNodeConfigOverride]
  from: cilium.io/v2alpha1
  to: cilium.io/v2
  note: deprecated, and v2 is served from Cilium 1.18
- {kinds: [CiliumNodeConfig], from: cilium.io/v2alpha1, to: cilium.io/v2, note: removed in Cilium 1.20}
- kinds: [CiliumBGPPeeringPolicy]
  from: cilium.io/v2alpha1
  note: removed in Cilium 1.19; split it into a CiliumBGPClusterConfig, a CiliumBGPPeerConfig and a CiliumBGPAdvertisement
- {kinds: [CiliumExternalWorkload], from: cilium.io/v2, note: "removed in Cilium 1.18, with no replacement"}
- kinds: [CiliumEgressNATPolicy]
  from: cilium.io/v2alpha1
  note: removed in Cilium 1.13; write a CiliumEgressGatewayPolicy, which has another schema
- kinds: [CiliumBGPLoadBalancerIPPool]
  from: cilium.io/v2alpha1
  note: removed in Cilium 1.13; write a CiliumLoadBalancerIPPool

- kinds: [GatewayClass, Gateway, HTTPRoute]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.k8s.io/v1beta1
  note: not served from Gateway API 0.8
- kinds: [GatewayClass, Gateway, HTTPRoute]
  from: gateway.networking.k8s.io/v1beta1
  to: gateway.networking.k8s.io/v1
  note: superseded in Gateway API 1.0
- {kinds: [GRPCRoute], from: gateway.networking.k8s.io/v1alpha2, to: gateway.networking.k8s.io/v1, note: removed in Gateway API 1.2}
- kinds: [TCPRoute, UDPRoute]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.k8s.io/v1
  note: deprecated in Gateway API 1.6
- {kinds: [TLSRoute], from: gateway.networking.k8s.io/v1alpha2, to: gateway.networking.k8s.io/v1alpha3, note: deprecated in Gateway API 1.5}
- {kinds: [TLSRoute], from: gateway.networking.k8s.io/v1alpha3, to: gateway.networking.k8s.io/v1, note: deprecated in Gateway API 1.5}
# ReferenceGrant stays at v1beta1, which is the storage version and is not deprecated.
- kinds: [ReferenceGrant]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.k8s.io/v1beta1
  note: removed in Gateway API 1.2
- kinds: [ReferencePolicy]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.k8s.io/v1beta1
  toKind: ReferenceGrant
  note: removed in Gateway API 0.6
- kinds: [BackendTLSPolicy]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.k8s.io/v1alpha3
  note: removed in Gateway API 1.1
- kinds: [BackendTLSPolicy]
  from: gateway.networking.k8s.io/v1alpha3
  to: gateway.networking.k8s.io/v1
  note: deprecated in Gateway API 1.4
- kinds: [BackendLBPolicy]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.x-k8s.io/v1alpha1
  toKind: XBackendTrafficPolicy
  note: removed in Gateway API 1.3
- kinds: [XListenerSet]
  from: gateway.networking.x-k8s.io/v1alpha1
  to: gateway.networking.k8s.io/v1
  toKind: ListenerSet
  note: removed in Gateway API 1.5

- {kinds: [APIService], from: apiregistration.k8s.io/v1beta1, to: apiregistration.k8s.io/v1, note: removed in Kubernetes 1.22}
- {kinds: [ControllerRevision, DaemonSet], from: apps/v1beta1, to: apps/v1, note: removed in Kubernetes 1.16}
- {kinds: [ControllerRevision, DaemonSet], from: apps/v1beta2, to: apps/v1, note: removed in Kubernetes 1.16}
- {kinds: [DaemonSet], from: extensions/v1beta1, to: apps/v1, note: removed in Kubernetes 1.16}
