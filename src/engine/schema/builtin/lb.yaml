# lb.kilic.dev has no public CRD. These are all the fields that are known of it.
LoadBalancer:
  properties:
    spec:
      properties: {clusterRef: {}, gatewayRef: {}}
Upstream:
  properties:
    spec:
      properties: {fqdn: {type: string}}
