# Fields that change within one version of a kind. `moves` are as in map.yaml.
# A `deprecated` field still works. A `removed` one is left alone while the loaded CRD has it.
# `since` is the first release with the replacement. Envoy Gateway's come from api/v1alpha1 at each tag.

- group: cilium.io
  kinds: [CiliumLoadBalancerIPPool]
  status: removed
  moves: [{in: spec, field: cidrs, do: {rename: blocks}, since: {cilium: "1.15"}}]
- group: cilium.io
  kinds: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy]
  status: removed
  moves:
    - in: "spec|specs[].ingress[]|ingressDeny[]"
      field: fromRequires
      do: &requires {manual: "this must be empty from Cilium 1.19; add its labels to each endpoint selector that it narrows"}
      since: {cilium: "1.19"}
    - {in: "spec|specs[].egress[]|egressDeny[]", field: toRequires, do: *requires, since: {cilium: "1.19"}}
    - &l7
      in: "spec|specs[].ingress[]|egress[].toPorts[].rules"
      field: kafka
      do: {manual: "Cilium 1.20 has no such rules; without them, the port is open to every request"}
      since: {cilium: "1.20"}
      caution: >-
        THAT OPENS THE PORT TO EVERY REQUEST. Before the upgrade, narrow the rule's peers or
        enforce this in the application
    - {<<: *l7, field: l7}
    - {<<: *l7, field: l7proto}

- group: gateway.networking.k8s.io
  kinds: [Gateway]
  status: removed
  moves:
    - in: spec
      field: backendTLS
      do: {convert: gatewayBackendTls}
      since: {envoyGateway: "1.6"}
      caution: >-
        THAT STOPS THE GATEWAY'S CLIENT CERTIFICATE FROM BEING SENT. To keep it, stop the Gateway's
        controller, install the CRDs, apply the migrated manifest, and then start a controller that
        reads spec.tls.backend
    - in: "spec.listeners[].tls"
      field: frontendValidation
      do: {convert: gatewayFrontendTls}
      since: {envoyGateway: "1.6"}
      caution: &client-certificates >-
        THAT TURNS CLIENT CERTIFICATE CHECKS OFF. To keep them on, stop the Gateway's controller,
        install the CRDs, apply the Gateway with spec.tls.frontend, and then start a controller that
        reads it
- group: gateway.networking.k8s.io
  kinds: [ListenerSet]
  status: removed
  moves:
    - in: "spec.listeners[].tls"
      field: frontendValidation
      do: {manual: "from Gateway API 1.4, client certificates are checked by spec.tls.frontend of the parent Gateway"}
      caution: *client-certificates
- group: gateway.networking.x-k8s.io
  kinds: [XListenerSet]
  status: removed
  moves:
    - in: "spec.listeners[].tls"
      field: frontendValidation
      do: {manual: "from Gateway API 1.4, client certificates are checked by spec.tls.frontend of the parent Gateway"}
      since: {envoyGateway: "1.6"}
      caution: *client-certificates
- group: gateway.networking.k8s.io
  kinds: [HTTPRoute, GRPCRoute]
  status: removed
  moves:
    - in: "spec.rules[].sessionPersistence"
      field: idleTimeout
      do: &idle-timeout {manual: "Gateway API 1.6 has nothing in its place; remove it, or use absoluteTimeout"}
      since: {envoyGateway: "1.9"}
- group: gateway.networking.x-k8s.io
  kinds: [XBackendTrafficPolicy]
  status: removed
  moves: [{in: spec.sessionPersistence, field: idleTimeout, do: *idle-timeout, since: {envoyGateway: "1.9"}}]

# EnvoyPatchPolicy has only `targetRef`.
- group: &envoy gateway.envoyproxy.io
  kinds: [BackendTrafficPolicy, ClientTrafficPolicy, SecurityPolicy, EnvoyExtensionPolicy]
  status: deprecated
  moves: [{in: spec, field: targetRef, do: {wrap: targetRefs}, since: {envoyGateway: "1.1"}}]
- group: *envoy
  kinds: [BackendTrafficPolicy]
  status: deprecated
  moves:
    - {in: spec, field: compression, do: {convert: compressor}, since: {envoyGateway: "1.6"}}
    - {in: spec.rateLimit, field: type, do: {convert: rateLimitType}, since: {envoyGateway: "1.6"}}
    - &hash-header {in: spec.loadBalancer.consistentHash, field: header, do: {convert: hashHeaders}, since: {envoyGateway: "1.6"}}
    - &custom-tags {in: spec.telemetry.tracing, field: customTags, do: {convert: tracingTags}, since: {envoyGateway: "1.7"}}
- group: *envoy
  kinds: [ClientTrafficPolicy]
  status: deprecated
  moves:
    - in: spec
      field: enableProxyProtocol
      do: {switch: {to: proxyProtocol, ifTrue: {}, yields: true}}
      since: {envoyGateway: "1.5"}
    - in: spec.headers
      field: preserveXRequestID
      do: {switch: {to: requestID, ifTrue: PreserveOrGenerate}}
      since: {envoyGateway: "1.4"}
    - in: spec.tls.clientValidation
      field: optional
      do: {switch: {to: mode, ifTrue: VerifyIfGiven, ifFalse: RequireAndVerify}}
      since: {envoyGateway: "1.8"}
- group: *envoy
  kinds: [SecurityPolicy]
  status: deprecated
  moves:
    - &backend-ref {in: spec.extAuth.grpc|http, field: backendRef, do: {wrap: backendRefs}, since: {envoyGateway: "1.1"}}
    - {<<: *backend-ref, in: "spec.jwt.providers[].remoteJWKS", since: {envoyGateway: "1.3"}}
    - {<<: *backend-ref, in: spec.oidc.provider, since: {envoyGateway: "1.2"}}
    - {<<: *hash-header, in: spec.extAuth.grpc|http.backendSettings.loadBalancer.consistentHash}
    - {<<: *hash-header, in: "spec.jwt.providers[].remoteJWKS.backendSettings.loadBalancer.consistentHash"}
    - {<<: *hash-header, in: spec.oidc.provider.backendSettings.loadBalancer.consistentHash}
- group: *envoy
  kinds: [EnvoyExtensionPolicy]
  status: deprecated
  moves:
    - {<<: *backend-ref, in: "spec.extProc[]"}
    - {<<: *hash-header, in: "spec.extProc[].backendSettings.loadBalancer.consistentHash"}
- group: *envoy
  kinds: [EnvoyProxy]
  status: deprecated
  moves:
    - {<<: *backend-ref, in: "spec.telemetry.accessLog.settings[].sinks[].als|openTelemetry"}
    - {<<: *backend-ref, in: &metrics-sink "spec.telemetry.metrics.sinks[].openTelemetry"}
    - {<<: *backend-ref, in: spec.telemetry.tracing.provider}
    - <<: *hash-header
      in: "spec.telemetry.accessLog.settings[].sinks[].als|openTelemetry.backendSettings.loadBalancer.consistentHash"
    - {<<: *hash-header, in: "spec.telemetry.metrics.sinks[].openTelemetry.backendSettings.loadBalancer.consistentHash"}
    - {<<: *hash-header, in: spec.telemetry.tracing.provider.backendSettings.loadBalancer.consistentHash}
    # The API server fills in `port`, so only `host` shows that the old form is in use.
    - &host
      in: &log-sink "spec.telemetry.accessLog.settings[].sinks[].openTelemetry"
      field: host
      do: {manual: "replace host and port with backendRefs that name a Service or a Backend"}
      since: {envoyGateway: "1.1"}
    - {<<: *host, in: *metrics-sink}
    - {<<: *host, in: spec.telemetry.tracing.provider}
    - {in: *log-sink, field: resources, do: {rename: resourceAttributes}, since: {envoyGateway: "1.7"}}
    - *custom-tags
# The controller's own configuration file.
- group: *envoy
  kinds: [EnvoyGateway]
  status: deprecated
  moves:
    - in: extensionApis
      field: disableLua
      do: {switch: {to: enableLua, ifTrue: false, ifFalse: true}}
      since: {envoyGateway: "1.9"}
    - in: "extensionManager|extensionManagers[].service"
      field: host
      do: {convert: serviceAddress}
      since: {envoyGateway: "1.1"}
