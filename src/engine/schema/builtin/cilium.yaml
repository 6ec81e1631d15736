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
