# What each controller can do, by release and by switch. `docs/controllers.md` gives the sources.
#
# `of` says where objects use a feature: at `paths` below `spec`, in which `*` is every item of a
# list. With `is` or `not`, only those values count. Versions are quoted.

# For controller/feature-off. A feature is on when any of `names` is, and messages give the first.
switches:
- controller: envoyGateway
  of: {kinds: [Backend], paths: [""]}
  names: [extensionApis.enableBackend]
  outcome: the Backend would not be accepted
- controller: envoyGateway
  of:
    kinds: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute, SecurityPolicy, EnvoyExtensionPolicy]
    paths:
    - rules.*.backendRefs.*.kind
    - extAuth.grpc.backendRefs.*.kind
    - extAuth.http.backendRefs.*.kind
    - extProc.*.backendRefs.*.kind
    is: [Backend]
  names: [extensionApis.enableBackend]
  outcome: requests that need this Backend would fail
- controller: envoyGateway
  of: {kinds: [EnvoyPatchPolicy], paths: [""]}
  names: [extensionApis.enableEnvoyPatchPolicy]
  outcome: nothing would be patched
- controller: envoyGateway
  of: {kinds: [EnvoyExtensionPolicy], paths: [lua]}
  names: [extensionApis.enableLua]
  reading: lua
  outcome: the policy would fail and its routes would answer 500
- controller: envoyGateway
  of: {kinds: [BackendTrafficPolicy], paths: [rateLimit.global]}
  names: [rateLimit.backend.type]
  reading: presence
  outcome: the policy would not be accepted
- controller: cilium
  of: {kinds: [CiliumL2AnnouncementPolicy], paths: [""]}
  names: [enable-l2-announcements]
  outcome: nothing would be announced
- controller: cilium
  of: {kinds: [CiliumBGPClusterConfig], paths: [""]}
  names: [enable-bgp-control-plane]
  outcome: no session would be opened
- controller: cilium
  of: {kinds: [CiliumEgressGatewayPolicy], paths: [""]}
  names: [enable-egress-gateway, enable-ipv4-egress-gateway]
  outcome: traffic would still leave from each pod's node
- controller: cilium
  of: {kinds: [CiliumLocalRedirectPolicy], paths: [""]}
  names: [enable-local-redirect-policy]
  outcome: nothing would be redirected
- controller: cilium
  of: {kinds: [CiliumClusterwideNetworkPolicy], paths: [nodeSelector]}
  names: [enable-host-firewall]
  outcome: the policy would not protect the nodes
- controller: traefik
  of: {kinds: [Gateway], paths: [listeners.*.protocol], is: [TCP]}
  names: [providers.kubernetesgateway.experimentalchannel]
  outcome: the listener would not be served

# For controller/not-implemented. `since` is the first release that has the feature, or the one
# after the newest that is known to lack it. `feature` is its name in `supportedFeatures`, and such
# an entry gives way to a class that lists its features. Only `refused` entries are errors.
gaps:
- controller: cilium
  of: {kinds: [Gateway, ListenerSet], paths: [listeners.*.protocol], not: [HTTP, HTTPS, TLS, TCP, UDP]}
  refused: true
  outcome: the listener would not be served
- controller: cilium
  of: {kinds: [Gateway, ListenerSet], paths: [listeners.*.tls.certificateRefs.*.kind], not: [Secret]}
  refused: true
  outcome: the listener would not be served
- controller: cilium
  of: {kinds: [Gateway, ListenerSet], paths: [listeners.*.tls.certificateRefs.*.group], not: [""]}
  outcome: the listener would not be served
- controller: cilium
  of:
    kinds: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute]
    paths: [rules.*.backendRefs.*.kind]
    not: [Service, ServiceImport, InferencePool]
  outcome: requests for this backend would fail
- controller: cilium
  of: {kinds: [HTTPRoute], paths: [rules.*.filters.*.type], is: [CORS]}
  since: "1.20"
  feature: HTTPRouteCORS

- controller: traefik
  of: {kinds: [Gateway], paths: [listeners.*.protocol], not: [HTTP, HTTPS, TLS, TCP, UDP]}
  refused: true
  outcome: the listener would not be served
- controller: traefik
  of: {kinds: [Gateway], paths: [listeners.*.protocol], is: [UDP]}
  since: "3.8"
  outcome: the listener would not be served
- controller: traefik
  of: {kinds: [Gateway], paths: [listeners.*.tls.certificateRefs.*.kind], not: [Secret]}
  outcome: this certificate would not be served
- controller: traefik
  of: {kinds: [Gateway], paths: [listeners.*.tls.certificateRefs.*.group], not: ["", core]}
  outcome: this certificate would not be served
- controller: traefik
  of: {kinds: [BackendTLSPolicy], paths: [validation.caCertificateRefs.*.group], not: ["", core]}
  outcome: requests for its targets would fail
- controller: traefik
  of:
    kinds: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute]
    paths: [rules.*.backendRefs.*.kind]
    not: [Service, TraefikService]
  outcome: requests for this backend would fail
- controller: traefik
  of: {kinds: [HTTPRoute], paths: [rules.*.filters.*.type], is: [RequestMirror]}
  since: "3.8"
  feature: HTTPRouteRequestMirror
  outcome: the rule would answer 500
- controller: traefik
  of: {kinds: [HTTPRoute], paths: [rules.*.filters.*.type], is: [CORS]}
  since: "3.8"
  feature: HTTPRouteCORS
  outcome: the rule would answer 500
- controller: traefik
  of: {kinds: [HTTPRoute], paths: [rules.*.filters.*.type], is: [ExternalAuth]}
  since: "3.8"
  outcome: the rule would answer 500
- controller: traefik
  of: {kinds: [HTTPRoute], paths: [rules.*.filters.*.type], is: [ResponseHeaderModifier]}
  since: "3.2"
  outcome: the rule would answer 500
- controller: traefik
  of: {kinds: [HTTPRoute], paths: [rules.*.backendRefs.*.filters]}
  since: "3.7"
- controller: traefik
  of: {kinds: [HTTPRoute], paths: [rules.*.timeouts]}
  since: "3.8"
  feature: HTTPRouteRequestTimeout
- controller: traefik
  of: {kinds: [HTTPRoute], paths: [rules.*.retry, rules.*.sessionPersistence]}
  since: "3.8"

- controller: gke
  of: {kinds: [HTTPRoute], paths: [rules.*.timeouts]}
  feature: HTTPRouteRequestTimeout
  outcome: the route would not be accepted

# Envoy Gateway drops the fields of a CRD that is newer than itself. These are the two top levels.
- controller: envoyGateway
  of: {kinds: [Backend], paths: [endpoints.*.hostname, endpoints.*.zone, tls.insecureSkipVerify]}
  since: "1.5"
- controller: envoyGateway
  of:
    kinds: [BackendTrafficPolicy]
    paths:
    - httpUpgrade.*.connect
    - loadBalancer.endpointOverride
    - loadBalancer.zoneAware
    - responseOverride.*.redirect
    - retry.numAttemptsPerPriority
  since: "1.5"
- controller: envoyGateway
  of: {kinds: [ClientTrafficPolicy], paths: [proxyProtocol]}
  since: "1.5"
- controller: envoyGateway
  of: {kinds: [EnvoyProxy], paths: [luaValidation]}
  since: "1.5"
- controller: envoyGateway
  of:
    kinds: [SecurityPolicy]
    paths:
    - apiKeyAuth.forwardClientIDHeader
    - apiKeyAuth.sanitize
    - oidc.clientIDRef
    - oidc.cookieConfig
    - oidc.denyRedirect
    - oidc.passThroughAuthHeader
  since: "1.5"
- controller: envoyGateway
  of:
    kinds: [Backend]
    paths:
    - tls.alpnProtocols
    - tls.ciphers
    - tls.clientCertificateRef
    - tls.ecdhCurves
    - tls.maxVersion
    - tls.minVersion
    - tls.signatureAlgorithms
    - tls.sni
  since: "1.6"
- controller: envoyGateway
  of:
    kinds: [BackendTrafficPolicy]
    paths:
    - compression.*.zstd
    - compressor
    - connection.preconnect
  since: "1.6"
- controller: envoyGateway
  of:
    kinds: [ClientTrafficPolicy]
    paths:
    - headers.lateResponseHeaders
    - http1.disableSafeMaxConnectionDuration
  since: "1.6"
- controller: envoyGateway
  of: {kinds: [EnvoyProxy], paths: [provider.host]}
  since: "1.6"
- controller: envoyGateway
  of: {kinds: [HTTPRouteFilter], paths: [directResponse.header]}
  since: "1.6"
- controller: envoyGateway
  of:
    kinds: [SecurityPolicy]
    paths:
    - extAuth.timeout
    - oidc.csrfTokenTTL
    - oidc.disableTokenEncryption
  since: "1.6"
- controller: envoyGateway
  of:
    kinds: [BackendTrafficPolicy]
    paths:
    - compression.*.minContentLength
    - compressor.*.minContentLength
    - routingType
    - telemetry.metrics
  since: "1.7"
- controller: envoyGateway
  of: {kinds: [ClientTrafficPolicy], paths: [scheme]}
  since: "1.7"
- controller: envoyGateway
  of: {kinds: [EnvoyProxy], paths: [telemetry.requestID]}
  since: "1.7"
- controller: envoyGateway
  of: {kinds: [HTTPRouteFilter], paths: [matches]}
  since: "1.7"
- controller: envoyGateway
  of: {kinds: [SecurityPolicy], paths: [extAuth.contextExtensions]}
  since: "1.7"
- controller: envoyGateway
  of: {kinds: [Backend], paths: [tls.fingerprints]}
  since: "1.8"
- controller: envoyGateway
  of:
    kinds: [BackendTrafficPolicy]
    paths:
    - admissionControl
    - bandwidthLimit
    - circuitBreaker.retryBudget
    - http2.connectionKeepalive
    - loadBalancer.backendUtilization
    - loadBalancer.dynamicModule
  since: "1.8"
- controller: envoyGateway
  of:
    kinds: [ClientTrafficPolicy]
    paths:
    - grpc
    - http1.ignoredUpgradeTypes
    - http2.connectionKeepalive
    - tls.fingerprints
  since: "1.8"
- controller: envoyGateway
  of: {kinds: [EnvoyExtensionPolicy], paths: [dynamicModule]}
  since: "1.8"
- controller: envoyGateway
  of: {kinds: [EnvoyProxy], paths: [backendTLS.fingerprints, dynamicModules, geoIP, mergeType]}
  since: "1.8"
- controller: envoyGateway
  of:
    kinds: [SecurityPolicy]
    paths:
    - extAuth.includeRouteMetadata
    - extAuth.statusOnError
    - mergeType
    - oidc.forwardIDToken
  since: "1.8"
- controller: envoyGateway
  of: {kinds: [Backend], paths: [tls.autoSNIFromEndpointHostname]}
  since: "1.9"
- controller: envoyGateway
  of: {kinds: [ClientTrafficPolicy], paths: [clientIPDetection.directSourceIP, headers.host]}
  since: "1.9"
- controller: envoyGateway
  of:
    kinds: [EnvoyExtensionPolicy]
    paths:
    - extProc.*.shadowMode
    - extProc.*.statusOnError
    - lua.*.filterContext
    - mergeType
  since: "1.9"
- controller: envoyGateway
  of:
    kinds: [EnvoyProxy]
    paths:
    - mergeBackends
    - shutdown.healthCheckFailureDelay
    - telemetry.healthCheckLog
  since: "1.9"
- controller: envoyGateway
  of: {kinds: [SecurityPolicy], paths: [csrf, jwt.failOpen]}
  since: "1.9"

# For controller/not-implemented, under a class that lists its `supportedFeatures`. Other features
# are left out because controllers that do most of one still do not list it.
declared:
- feature: HTTPRouteRequestTimeout
  of: {kinds: [HTTPRoute], paths: [rules.*.timeouts.request]}
- feature: HTTPRouteBackendTimeout
  of: {kinds: [HTTPRoute], paths: [rules.*.timeouts.backendRequest]}
- feature: HTTPRouteRequestMirror
  of: {kinds: [HTTPRoute], paths: [rules.*.filters.*.type], is: [RequestMirror]}
- feature: HTTPRouteCORS
  of: {kinds: [HTTPRoute], paths: [rules.*.filters.*.type], is: [CORS]}

# For controller/crd-not-served. Without an `optional` kind, the controller runs and ignores it.
crds:
- {controller: envoyGateway, releases: ["1.6", "1.7"], kinds: [TLSRoute], version: v1alpha3, optional: true}
- {controller: envoyGateway, releases: ["1.6", "1.7"], kinds: [BackendTLSPolicy], version: v1, optional: true}
- controller: envoyGateway
  releases: ["1.8"]
  kinds: [BackendTLSPolicy, GRPCRoute, ListenerSet, TLSRoute]
  version: v1
- controller: envoyGateway
  releases: ["1.9"]
  kinds: [BackendTLSPolicy, GRPCRoute, TCPRoute, TLSRoute, UDPRoute]
  version: v1
  optional: true
- {controller: traefik, releases: ["3.7"], kinds: [BackendTLSPolicy, GRPCRoute, TLSRoute], version: v1}
