# Short form: see `complete` in mod.rs.
shared:
  - &text {type: string}
  - &texts {items: *text}
  - &flag {type: boolean}
  - &map {type: object}
  - &duration {pattern: '^(\d{1,5}(ms|[hms])){1,4}$'}
  - &tlsVersion {enum: [Auto, "1.0", "1.1", "1.2", "1.3"]}
  - &operation
    required: [op]
    properties:
      op: {enum: [add, copy, move, remove, replace, test]}
      path: *text
      jsonPath: *text
      from: *text

EnvoyPatchPolicy:
  required: [spec]
  properties:
    spec:
      required: [targetRef, type]
      properties:
        type: {enum: [JSONPatch]}
        priority: {type: integer}
        targetRef:
          required: [group, kind, name]
          properties:
            group: {maxLength: 253, pattern: '^([a-z\d]([a-z\d.-]*[a-z\d])?)?$'}
            kind: {maxLength: 63, pattern: '^[[:alpha:]]([[:alnum:]-]*[[:alnum:]])?$'}
            name: {minLength: 1, maxLength: 253}
        jsonPatches:
          items:
            required: [name, operation, type]
            properties:
              name: *text
              operation: *operation
              type:
                enum:
                  - type.googleapis.com/envoy.config.cluster.v3.Cluster
                  - type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment
                  - type.googleapis.com/envoy.config.listener.v3.Listener
                  - type.googleapis.com/envoy.config.route.v3.RouteConfiguration
                  - type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret

EnvoyProxy:
  properties:
    spec:
      properties:
        concurrency: {type: integer}
        extraArgs: *texts
        ipFamily: {enum: [IPv4, IPv6, DualStack]}
        mergeGateways: *flag
        mergeType: {enum: [Replace, StrategicMerge, JSONMerge]}
        preserveRouteOrder: *flag
        routingType: *text
        backendTLS:
          properties:
            alpnProtocols: *texts
            ciphers: *texts
            ecdhCurves: *texts
            signatureAlgorithms: *texts
            minVersion: *tlsVersion
            maxVersion: *tlsVersion
            clientCertificateRef: {required: [name], properties: {name: *text}}
        bootstrap:
          properties:
            type: {enum: [Merge, Replace, JSONPatch]}
            value: *text
            jsonPatches: {items: *operation}
        filterOrder:
          items: {required: [name], properties: {name: *text, before: *text, after: *text}}
        logging:
          properties:
            level:
              additionalProperties: {enum: [trace, debug, info, warn, error, critical, "off"]}
        provider:
          required: [type]
          properties:
            type: {enum: [Kubernetes, Host]}
            host: *map
            kubernetes:
              properties:
                envoyDaemonSet: *map
                envoyDeployment: {properties: {replicas: {type: integer}}}
                envoyHpa: *map
                envoyPDB: *map
                envoyService: *map
                useListenerPortAsContainerPort: *flag
        shutdown:
          properties: {drainTimeout: *text, minDrainDuration: *text, healthCheckFailureDelay: *duration}
        telemetry:
          properties:
            accessLog: {properties: {disable: *flag, settings: {maxItems: 50, items: *map}}}
            metrics: {properties: {prometheus: *map, sinks: {maxItems: 16, items: *map}}}
            tracing:
              required: [provider]
              properties: {provider: *map, samplingRate: {minimum: 0, maximum: 100}}

Backend:
  required: [spec]
  properties:
    spec:
      properties:
        type: {enum: [Endpoints, DynamicResolver]}
        appProtocols: *texts
        fallback: *flag
        tls: *map
        endpoints:
          minItems: 1
          items:
            properties:
              fqdn: {required: [hostname, port], properties: {hostname: *text, port: &port {minimum: 0, maximum: 65535}}}
              ip: {required: [address, port], properties: {address: *text, port: *port}}
              unix: {required: [path], properties: {path: *text}}

HTTPRouteFilter:
  required: [spec]
  properties:
    spec:
      properties:
        credentialInjection: {required: [credential], properties: {credential: *map, header: *text, overwrite: *flag}}
        directResponse: {properties: {body: *map, contentType: *text, header: *map, statusCode: {type: integer}}}
        urlRewrite: {properties: {hostname: *map, path: *map}}

policies:
  - &settings {type: object}
  - &listOfSettings {items: *settings}
  - &policyTarget {required: [group, kind, name], properties: {name: {type: string}, sectionName: {type: string}}}
  - &policyTargets
    targetRef: *policyTarget
    targetRefs: {items: *policyTarget}
    targetSelectors: {items: {required: [kind]}}

BackendTrafficPolicy:
  required: [spec]
  properties:
    spec:
      properties:
        <<: *policyTargets
        circuitBreaker: *settings
        compression: *listOfSettings
        compressor: *listOfSettings
        healthCheck: *settings
        loadBalancer: *settings
        rateLimit: *settings
        responseOverride: *listOfSettings
        retry: *settings
        timeout: *settings
        useClientProtocol: {type: boolean}

ClientTrafficPolicy:
  required: [spec]
  properties:
    spec:
      properties:
        <<: *policyTargets
        clientIPDetection: *settings
        enableProxyProtocol: {type: boolean}
        headers: *settings
        http2: *settings
        http3: *settings
        timeout: *settings
        tls: {properties: {minVersion: {type: string}, maxVersion: {type: string}}}

EnvoyExtensionPolicy:
  required: [spec]
  properties:
    spec:
      properties:
        <<: *policyTargets
        dynamicModule: {items: {required: [name], properties: {name: *text}}}
        extProc: *listOfSettings
        lua: {items: {properties: {type: {enum: [Inline, ValueRef]}, inline: *text, valueRef: *settings}}}
        wasm: {items: {required: [code], properties: {code: *settings}}}

SecurityPolicy:
  required: [spec]
  properties:
    spec:
      properties:
        <<: *policyTargets
        apiKeyAuth: *settings
        authorization: *settings
        basicAuth: *settings
        cors: *settings
        extAuth: *settings
        jwt: *settings
        oidc: *settings
