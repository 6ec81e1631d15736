--- # warning: The group does not exist.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromCIDRSet: [{cidrGroupRef: offices}]

--- # passes: It exists.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromCIDRSet: [{cidrGroupRef: offices}]
---
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata: {name: offices}
spec:
  externalCIDRs: [10.20.0.0/16]

--- # warning: In a deny entry.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: main}
spec:
  endpointSelector: {}
  egressDeny: [{toCIDRSet: [{cidrGroupRef: offices}]}]

--- # passes [partial]: It may be kept elsewhere.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromCIDRSet: [{cidrGroupRef: offices}]}]
