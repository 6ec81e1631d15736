# Fields that change within one version of a kind. `moves` are as in map.yaml.
# A `deprecated` field still works. A `removed` one is left alone while the loaded CRD has it.

- group: cilium.io
  kinds: [CiliumLoadBalancerIPPool]
  status: removed
  moves: [{in: spec, field: cidrs, do: {rename: blocks}}]
- group: cilium.io
  kinds: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy]
  status: removed
  moves:
    - in: "spec|specs[].ingress[]|ingressDeny[]"
      field: fromRequires
      do: &requires {manual: "this must be empty from Cilium 1.19; add its labels to each endpoint selector that it narrows"}
    - {in: "spec|specs[].egress[]|egressDeny[]", field: toRequires, do: *requires}
    - in: &l7-rules "spec|specs[].ingress[]|egress[].toPorts[].rules"
      field: kafka
      do: &l7-gone {manual: "Cilium 1.20 has no such rules; without them, the port is open to every request"}
    - {in: *l7-rules, field: l7, do: *l7-gone}
    - {in: *l7-rules, field: l7proto, do: *l7-gone}

- group: gateway.networking.k8s.io
  kinds: [Gateway]
  status: removed
  moves:
    - {in: spec, field: backendTLS, do: {convert: gatewayBackendTls}}
    - {in: "spec.listeners[].tls", field: frontendValidation, do: {convert: gatewayFrontendTls}}
- group: gateway.networking.k8s.io
  kinds: [ListenerSet]
  status: removed
  moves:
    - in: "spec.listeners[].tls"
      field: frontendValidation
      do: {manual: "from Gateway API 1.4, client certificates are checked by spec.tls.frontend of the parent Gateway"}
- group: gateway.networking.k8s.io
  kinds: [HTTPRoute, GRPCRoute]
  status: removed
  moves:
    - in: "spec.rules[].sessionPersistence"
      field: idleTimeout
      do: &idle-timeout {manual: "Gateway API 1.6 has nothing in its place; remove it, or use absoluteTimeout"}
- group: gateway.networking.x-k8s.io
  kinds: [XBackendTrafficPolicy]
  status: removed
  moves: [{in: spec.sessionPersistence, field: idleTimeout, do: *idle-timeout}]

# EnvoyPatchPolicy has only `targetRef`.
- group: &envoy gateway.envoyproxy.io
  kinds: [BackendTrafficPolicy, ClientTrafficPolicy, SecurityPolicy, EnvoyExtensionPolicy]
  status: deprecated
  moves: [{in: spec, field: targetRef, do: {wrap: targetRefs}}]
- group: *envoy
  kinds: [BackendTrafficPolicy]
  status: deprecated
  moves:
    - {in: spec, field: compression, do: {convert: compressor}}
    - {in: spec.rateLimit, field: type, do: {convert: rateLimitType}}
    - &hash-header {in: spec.loadBalancer.consistentHash, field: header, do: {convert: hashHeaders}}
    - &custom-tags {in: spec.telemetry.tracing, field: customTags, do: {convert: tracingTags}}
- group: *envoy
  kinds: [ClientTrafficPolicy]
  status: deprecated
  moves:
    - {in: spec, field: enableProxyProtocol, do: {switch: {to: proxyProtocol, ifTrue: {}, yields: true}}}
    - {in: spec.headers, field: preserveXRequestID, do: {switch: {to: requestID, ifTrue: PreserveOrGenerate}}}
    - in: spec.tls.clientValidation
      field: optional
      do: {switch: {to: mode, ifTrue: VerifyIfGiven, ifFalse: RequireAndVerify}}
- group: *envoy
  kinds: [SecurityPolicy]
  status: deprecated
  moves:
    - &backend-ref {in: spec.extAuth.grpc|http, field: backendRef, do: {wrap: backendRefs}}
    - {<<: *backend-ref, in: "spec.jwt.providers[].remoteJWKS"}
    - {<<: *backend-ref, in: spec.oidc.provider}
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
    - {<<: *host, in: *metrics-sink}
    - {<<: *host, in: spec.telemetry.tracing.provider}
    - {in: *log-sink, field: resources, do: {rename: resourceAttributes}}
    - *custom-tags
# The controller's own configuration file.
- group: *envoy
  kinds: [EnvoyGateway]
  status: deprecated
  moves:
    - {in: extensionApis, field: disableLua, do: {switch: {to: enableLua, ifTrue: false, ifFalse: true}}}
    - {in: "extensionManager|extensionManagers[].service", field: host, do: {convert: serviceAddress}}
