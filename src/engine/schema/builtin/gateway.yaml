# Short form: see `complete` in mod.rs. Where releases or channels differ, the looser one is here.
shared:
  - &text {type: string}
  - &name {minLength: 1, maxLength: 253}
  - &dnsName {maxLength: 253, pattern: '^[a-z\d]+(-+[a-z\d]+|\.[a-z\d]+)*$'}
  - &hostname {maxLength: 253, pattern: '^(\*\.)?[a-z\d]+(-+[a-z\d]+|\.[a-z\d]+)*$'}
  - &group {maxLength: 253, pattern: '^([a-z\d]+(-+[a-z\d]+|\.[a-z\d]+)*)?$'}
  - &kind {maxLength: 63, pattern: '^[[:alpha:]](-*[[:alnum:]])*$'}
  - &namespace {maxLength: 63, pattern: '^[a-z\d](-*[a-z\d])*$'}
  - &port {minimum: 1, maximum: 65535}
  - &duration {pattern: '^(\d{1,5}(ms|[hms])){1,4}$'}
  - &token {maxLength: 256, pattern: '^[\w!#$%&''*+.^`|~-]+$'}
  - &tokens {maxItems: 64, items: *token, x-kubernetes-list-type: set}
  - &byName {maxItems: 16, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}
  - &referenceFields {group: *group, kind: *kind, name: *name, namespace: *namespace}
  - &reference {required: [name], properties: *referenceFields}
  - &localReference {required: [group, kind, name], properties: {group: *group, kind: *kind, name: *name}}
  - &fullReference {required: [group, kind, name], properties: *referenceFields}
  - &backend
    required: [name]
    x-kubernetes-validations:
      - rule: has(self.port) || self.?kind.orValue('Service') != 'Service' || self.?group.orValue('') != ''
        message: a reference to a Service needs a port
  - &sideBackend {<<: *backend, properties: {<<: *referenceFields, port: *port}}
  - &selector
    properties:
      matchLabels: {additionalProperties: *text}
      matchExpressions:
        items: {required: [key, operator], properties: {key: *text, operator: *text, values: {items: *text}}}
  - &parentRefs
    maxItems: 32
    items: {required: [name], properties: {<<: *referenceFields, port: *port, sectionName: *dnsName}}
    x-kubernetes-validations:
      - rule: self.size() < 2 || self.all(parent, self.filter(other, other == parent).size() == 1)
        message: a parent is listed twice; remove one, or give each its own sectionName
  - &headerValue {minLength: 1, maxLength: 4096}
  - &headers {<<: *byName, items: {required: [name, value], properties: {name: *token, value: *headerValue}}}
  - &headerModifier
    properties: {add: *headers, set: *headers, remove: {maxItems: 16, items: *text, x-kubernetes-list-type: set}}
  - &matchType {enum: [Exact, RegularExpression]}
  - &headerMatches
    <<: *byName
    items: {required: [name, value], properties: {type: *matchType, name: *token, value: *headerValue}}
  - &pathModifier
    required: [type]
    properties:
      type: {enum: [ReplaceFullPath, ReplacePrefixMatch]}
      replaceFullPath: {maxLength: 1024}
      replacePrefixMatch: {maxLength: 1024}
    x-kubernetes-validations:
      - rule: "[has(self.replaceFullPath), has(self.replacePrefixMatch)] == [self.type == 'ReplaceFullPath', self.type != 'ReplaceFullPath']"
        message: give the one replacement that type names
  - &commonFilters
    requestHeaderModifier: *headerModifier
    responseHeaderModifier: *headerModifier
    extensionRef: *localReference
    requestMirror:
      required: [backendRef]
      properties:
        backendRef: *sideBackend
        percent: {minimum: 0, maximum: 100}
        fraction: {required: [numerator], properties: {numerator: {minimum: 0}, denominator: {minimum: 1}}}
  - &filter
    required: [type]
    x-kubernetes-validations:
      - rule: self.exists(field, field.lowerAscii() == self.type.lowerAscii())
        message: the filter lacks the settings block that its type names
  - &filterList
    maxItems: 16
    x-kubernetes-validations:
      - rule: self.all(one, one.type in ['RequestMirror', 'ExtensionRef', 'ExternalAuth'] || self.exists_one(other, other.type == one.type))
        message: a filter of this type may be used only once here
  - &httpFilters
    <<: *filterList
    items:
      <<: *filter
      properties:
        <<: *commonFilters
        type:
          enum: [CORS, ExtensionRef, ExternalAuth, RequestHeaderModifier, RequestMirror, RequestRedirect, ResponseHeaderModifier, URLRewrite]
        urlRewrite: {properties: {hostname: *dnsName, path: *pathModifier}}
        requestRedirect:
          properties:
            hostname: *dnsName
            path: *pathModifier
            port: *port
            scheme: {enum: [http, https]}
            statusCode: {type: integer, enum: [301, 302, 303, 307, 308]}
        cors:
          properties:
            allowCredentials: {type: boolean}
            allowHeaders: *tokens
            exposeHeaders: *tokens
            allowOrigins: {maxItems: 64, items: *name, x-kubernetes-list-type: set}
            allowMethods:
              x-kubernetes-list-type: set
              items: {enum: [CONNECT, DELETE, GET, HEAD, OPTIONS, PATCH, POST, PUT, TRACE, "*"]}
            maxAge: {minimum: 1}
        externalAuth:
          required: [backendRef, protocol]
          properties: {backendRef: *sideBackend, protocol: {enum: [GRPC, HTTP]}}
  - &grpcFilters
    <<: *filterList
    items:
      <<: *filter
      properties:
        <<: *commonFilters
        type: {enum: [ExtensionRef, RequestHeaderModifier, RequestMirror, ResponseHeaderModifier]}
  - &backendFields {<<: *referenceFields, port: *port, weight: {minimum: 0, maximum: 1000000}}
  - &sessionPersistence
    properties:
      type: {enum: [Cookie, Header]}
      sessionName: {maxLength: 128}
      absoluteTimeout: *duration
      idleTimeout: *duration
      cookieConfig: {properties: {lifetimeType: {enum: [Permanent, Session]}}}
  - &routeFields
    hostnames: {maxItems: 16, items: *hostname}
    parentRefs: *parentRefs
    useDefaultGateways: {enum: [All, None]}
  - &frontendTLS
    properties:
      validation:
        required: [caCertificateRefs]
        properties:
          caCertificateRefs: {minItems: 1, maxItems: 16, items: *fullReference}
          mode: {enum: [AllowValidOnly, AllowInsecureFallback]}

GatewayClass:
  required: [spec]
  properties:
    spec:
      required: [controllerName]
      properties:
        controllerName: {maxLength: 253, pattern: '^[a-z\d]+(-+[a-z\d]+|\.[a-z\d]+)*/[\w/.~%!$&''()*+,;=:-]+$'}
        description: {maxLength: 64}
        parametersRef: *fullReference

Gateway:
  required: [spec]
  properties:
    spec:
      required: [gatewayClassName, listeners]
      properties:
        gatewayClassName: *name
        defaultScope: {enum: [All, None]}
        addresses:
          maxItems: 16
          items: {properties: {type: *name, value: {maxLength: 253}}}
        allowedListeners:
          properties:
            namespaces: {properties: {from: {enum: [All, None, Same, Selector]}, selector: *selector}}
        infrastructure:
          properties:
            annotations: {maxProperties: 16, additionalProperties: {maxLength: 4096}}
            labels: {maxProperties: 8, additionalProperties: {maxLength: 63}}
            parametersRef: *localReference
        tls:
          properties:
            backend: {properties: {clientCertificateRef: *reference}}
            frontend:
              required: [default]
              properties:
                default: *frontendTLS
                perPort:
                  maxItems: 64
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port]
                  items: {required: [port, tls], properties: {port: *port, tls: *frontendTLS}}
        listeners: &listeners
          <<: *byName
          minItems: 1
          maxItems: 64
          items:
            required: [name, port, protocol]
            x-kubernetes-validations:
              - rule: "!has(self.tls) || !(self.protocol in ['HTTP', 'TCP', 'UDP'])"
                message: a listener with this protocol takes no tls block
              - rule: "!has(self.hostname) || !(self.protocol in ['TCP', 'UDP'])"
                message: a TCP or UDP listener takes no hostname
            properties:
              name: *dnsName
              hostname: *hostname
              port: *port
              protocol: {maxLength: 255, pattern: '[[:alnum:]]$'}
              tls:
                properties:
                  mode: {enum: [Passthrough, Terminate]}
                  certificateRefs: {maxItems: 64, items: *reference}
                  options: {maxProperties: 16, additionalProperties: {maxLength: 4096}}
              allowedRoutes:
                properties:
                  kinds: {maxItems: 8, items: {required: [kind], properties: {group: *group, kind: *kind}}}
                  namespaces: {properties: {from: {enum: [All, Same, Selector]}, selector: *selector}}

ListenerSet:
  required: [spec]
  properties:
    spec:
      required: [listeners, parentRef]
      properties: {listeners: *listeners, parentRef: *reference}

HTTPRoute:
  required: [spec]
  properties:
    spec:
      properties:
        <<: *routeFields
        rules:
          maxItems: 16
          items:
            properties:
              name: *dnsName
              filters: *httpFilters
              backendRefs:
                maxItems: 16
                items: {<<: *backend, properties: {<<: *backendFields, filters: *httpFilters}}
              sessionPersistence: *sessionPersistence
              timeouts: {properties: {request: *duration, backendRequest: *duration}}
              retry:
                properties: {attempts: {type: integer}, backoff: *duration, codes: {items: {minimum: 400, maximum: 599}}}
              matches:
                maxItems: 64
                items:
                  properties:
                    method: {enum: [CONNECT, DELETE, GET, HEAD, OPTIONS, PATCH, POST, PUT, TRACE]}
                    headers: *headerMatches
                    queryParams: *headerMatches
                    path:
                      properties: {type: {enum: [Exact, PathPrefix, RegularExpression]}, value: {maxLength: 1024}}
                      x-kubernetes-validations:
                        - rule: self.?type.orValue('') == 'RegularExpression' || self.?value.orValue('/').matches('^(/[^/# ]+)*/?$')
                          message: a path starts with '/' and holds no '//', '#' or space

GRPCRoute:
  required: [spec]
  properties:
    spec:
      properties:
        <<: *routeFields
        rules:
          maxItems: 16
          items:
            properties:
              name: *dnsName
              filters: *grpcFilters
              backendRefs:
                maxItems: 16
                items: {<<: *backend, properties: {<<: *backendFields, filters: *grpcFilters}}
              sessionPersistence: *sessionPersistence
              matches:
                maxItems: 64
                items:
                  properties:
                    headers: *headerMatches
                    method: {properties: {type: *matchType, service: {maxLength: 1024}, method: {maxLength: 1024}}}

ReferenceGrant:
  properties:
    spec:
      required: [from, to]
      properties:
        from:
          minItems: 1
          maxItems: 16
          items: {required: [group, kind, namespace], properties: {group: *group, kind: *kind, namespace: *namespace}}
        to:
          minItems: 1
          maxItems: 16
          items: {required: [group, kind], properties: {group: *group, kind: *kind, name: *name}}

BackendLBPolicy:
  required: [spec]
  properties:
    spec:
      required: [targetRefs]
      properties:
        sessionPersistence: *sessionPersistence
        targetRefs:
          minItems: 1
          maxItems: 16
          x-kubernetes-list-type: map
          x-kubernetes-list-map-keys: [group, kind, name]
          items: *localReference

BackendTLSPolicy:
  required: [spec]
  properties:
    spec:
      required: [targetRefs, validation]
      properties:
        targetRefs: {minItems: 1, maxItems: 16, items: *localReference}
        validation:
          required: [hostname]
          properties:
            hostname: *dnsName
            caCertificateRefs: {maxItems: 8, items: *localReference}
            subjectAltNames: {maxItems: 5, items: {required: [type], properties: {type: {enum: [Hostname, URI]}}}}
            wellKnownCACertificates: *text

TCPRoute: &streamRoute
  required: [spec]
  properties:
    spec:
      required: [rules]
      properties:
        parentRefs: *parentRefs
        rules:
          maxItems: 16
          items: {properties: {backendRefs: {maxItems: 16, items: {<<: *backend, properties: *backendFields}}}}

UDPRoute: *streamRoute

TLSRoute: *streamRoute
