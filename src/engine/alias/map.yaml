# Each entry maps `kinds` at `from` to `to`, and to `toKind` if the kind is renamed. With no `to`, nothing
# replaces it as it is. A successor may have an entry of its own. `moves` are applied in order on the way: see moves.rs.
# An entry holds from the release in `since`. For Gateway API that is the first Envoy Gateway built on it, by its go.mod.

- &cilium-v2
  kinds: [CiliumLoadBalancerIPPool, CiliumCIDRGroup, CiliumBGPAdvertisement, CiliumBGPNodeConfigOverride]
  from: cilium.io/v2alpha1
  to: cilium.io/v2
  note: deprecated, and v2 is served from Cilium 1.18
  since: {cilium: "1.18"}
- <<: *cilium-v2
  kinds: [CiliumBGPClusterConfig, CiliumBGPNodeConfig]
  moves:
    - {in: &peer-config "spec.bgpInstances[].peers[].peerConfigRef", field: group, do: {dropIf: [cilium.io, ""]}}
    - {in: *peer-config, field: kind, do: {dropIf: [CiliumBGPPeerConfig, ""]}}
- <<: *cilium-v2
  kinds: [CiliumBGPPeerConfig]
  moves:
    - in: spec.transport
      field: localPort
      do: {manual: "v2 has no such field; remove it, and set localPort on the BGP instance if the router must listen"}
- {kinds: [CiliumNodeConfig], from: cilium.io/v2alpha1, to: cilium.io/v2, note: removed in Cilium 1.20, since: {cilium: "1.16"}}
- kinds: [CiliumBGPPeeringPolicy]
  from: cilium.io/v2alpha1
  note: removed in Cilium 1.19; split it into a CiliumBGPClusterConfig, a CiliumBGPPeerConfig and a CiliumBGPAdvertisement
  since: {cilium: "1.18"}
- {kinds: [CiliumExternalWorkload], from: cilium.io/v2, note: "removed in Cilium 1.18, with no replacement", since: {cilium: "1.18"}}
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
- {kinds: [GRPCRoute], from: gateway.networking.k8s.io/v1alpha2, to: gateway.networking.k8s.io/v1, note: removed in Gateway API 1.2, since: {envoyGateway: "1.1"}}
- kinds: [TCPRoute, UDPRoute]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.k8s.io/v1
  note: deprecated in Gateway API 1.6
  since: {envoyGateway: "1.9"}
- {kinds: [TLSRoute], from: gateway.networking.k8s.io/v1alpha2, to: gateway.networking.k8s.io/v1alpha3, note: deprecated in Gateway API 1.5, since: {envoyGateway: "1.8"}}
- {kinds: [TLSRoute], from: gateway.networking.k8s.io/v1alpha3, to: gateway.networking.k8s.io/v1, note: deprecated in Gateway API 1.5, since: {envoyGateway: "1.8"}}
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
  since: {envoyGateway: "1.1"}
  moves:
    - {in: spec.targetRef, field: namespace, do: {convert: ownNamespace}}
    - {in: spec, field: targetRef, do: {wrap: targetRefs}}
    - {in: spec.tls, field: caCertRefs, do: {rename: caCertificateRefs}}
    - {in: spec.tls, field: wellKnownCACerts, do: {rename: wellKnownCACertificates}}
    - {in: spec, field: tls, do: {rename: validation}}
- kinds: [BackendTLSPolicy]
  from: gateway.networking.k8s.io/v1alpha3
  to: gateway.networking.k8s.io/v1
  note: deprecated in Gateway API 1.4
  since: {envoyGateway: "1.6"}
- kinds: [BackendLBPolicy]
  from: gateway.networking.k8s.io/v1alpha2
  to: gateway.networking.x-k8s.io/v1alpha1
  toKind: XBackendTrafficPolicy
  note: removed in Gateway API 1.3
  since: {envoyGateway: "1.4"}
- kinds: [XListenerSet]
  from: gateway.networking.x-k8s.io/v1alpha1
  to: gateway.networking.k8s.io/v1
  toKind: ListenerSet
  note: removed in Gateway API 1.5
  since: {envoyGateway: "1.8"}

- {kinds: [APIService], from: apiregistration.k8s.io/v1beta1, to: apiregistration.k8s.io/v1, note: removed in Kubernetes 1.22}
- &apps-v1 {kinds: [ControllerRevision], from: apps/v1beta1, to: apps/v1, note: removed in Kubernetes 1.16}
- {<<: *apps-v1, from: apps/v1beta2}
- {<<: *apps-v1, kinds: [DaemonSet], moves: [&selector {in: spec, field: template, do: {convert: podSelector}}]}
- {<<: *apps-v1, kinds: [DaemonSet], from: apps/v1beta2, moves: [*selector]}
- <<: *apps-v1
  kinds: [DaemonSet]
  from: extensions/v1beta1
  moves:
    - *selector
    - {in: spec, field: template, do: {convert: updateOnDelete}}
    - {in: spec, field: templateGeneration, do: drop}
