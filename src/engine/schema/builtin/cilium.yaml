# Short form: see `complete` in mod.rs.
CiliumCIDRGroup:
  required: [spec]
  properties:
    spec:
      required: [externalCIDRs]
      properties:
        externalCIDRs: {items: {format: cidr}}

CiliumLoadBalancerIPPool:
  required: [spec]
  properties:
    spec:
      properties:
        allowFirstLastIPs: {enum: ["Yes", "No"]}
        disabled: {type: boolean}
        blocks:
          items:
            properties: {cidr: {format: cidr}, start: {type: string}, stop: {type: string}}
        serviceSelector:
          properties:
            matchLabels:
              additionalProperties: {maxLength: 63, pattern: '^([[:alnum:]]([\w.-]*[[:alnum:]])?)?$'}
            matchExpressions:
              items:
                required: [key, operator]
                properties:
                  key: {type: string}
                  operator: {enum: [In, NotIn, Exists, DoesNotExist]}
                  values: {items: {type: string}}

shared:
  - &text {type: string}
  - &texts {items: *text}
  - &map {type: object}
  - &maps {items: *map}
  - &selector
    properties:
      matchLabels: {additionalProperties: *text}
      matchExpressions:
        items:
          required: [key, operator]
          properties: {key: *text, operator: {enum: [In, NotIn, Exists, DoesNotExist]}, values: *texts}
  - &selectors {items: *selector}
  - &cidrs {items: {format: cidr}}
  - &cidrSets {items: {properties: {cidr: {format: cidr}, except: *cidrs, cidrGroupRef: *text}}}
  - &traffic
    icmps: {items: {properties: {fields: {items: {required: [type]}}}}}
    toPorts:
      items:
        properties:
          ports:
            maxItems: 40
            items:
              properties:
                port: *text
                endPort: {minimum: 0, maximum: 65535}
                protocol: {enum: [TCP, UDP, SCTP, VRRP, IGMP, GRE, IPIP, IPV6, ESP, AH, ANY]}
  - &ingress
    items:
      properties:
        <<: *traffic
        fromEndpoints: *selectors
        fromNodes: *selectors
        fromEntities: *texts
        fromCIDR: {items: {}}
        fromCIDRSet: *cidrSets
  - &egressFields
    <<: *traffic
    toEndpoints: *selectors
    toNodes: *selectors
    toEntities: *texts
    toCIDR: {items: {}}
    toCIDRSet: *cidrSets
    toServices: *maps
  - &rule
    properties:
      description: *text
      endpointSelector: *selector
      nodeSelector: *selector
      enableDefaultDeny: {properties: {ingress: {type: boolean}, egress: {type: boolean}}}
      ingress: *ingress
      ingressDeny: *ingress
      egress:
        items:
          properties:
            <<: *egressFields
            toFQDNs: {items: {properties: {matchName: *text, matchPattern: *text}}}
      egressDeny: {items: {properties: *egressFields}}

CiliumNetworkPolicy: &policy
  properties: {spec: *rule, specs: {items: *rule}}

CiliumClusterwideNetworkPolicy: *policy

CiliumL2AnnouncementPolicy:
  properties:
    spec:
      properties:
        externalIPs: {type: boolean}
        loadBalancerIPs: {type: boolean}
        interfaces: *texts
        nodeSelector: *selector
        serviceSelector: *selector

CiliumBGPClusterConfig:
  required: [spec]
  properties:
    spec:
      properties:
        nodeSelector: *selector
        bgpInstances:
          items:
            required: [name]
            properties:
              localASN: {type: integer}
              peers: {items: {properties: {peerASN: {type: integer}, peerAddress: *text}}}

CiliumBGPPeerConfig:
  required: [spec]
  properties:
    spec:
      properties:
        authSecretRef: *text
        ebgpMultihop: {type: integer}
        families: *maps
        gracefulRestart: *map
        timers: *map
        transport: *map

CiliumBGPAdvertisement:
  required: [spec]
  properties:
    spec:
      required: [advertisements]
      properties:
        advertisements: {items: {required: [advertisementType], properties: {selector: *selector}}}
