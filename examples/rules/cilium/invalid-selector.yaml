--- # error: In without values.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromEndpoints:
    - matchExpressions: [{key: team, operator: In}]

--- # passes: Exists needs none.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromEndpoints:
    - matchExpressions: [{key: team, operator: Exists}]

--- # error: Other expressions that do not parse.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector:
    matchExpressions:
    - {key: a, operator: Exists, values: [b]}
    - {key: a, operator: Equals}
    - {key: a b, operator: NotIn, values: [c d]}
  ingress: [{}]

--- # error: A wildcard as a value.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toEndpoints: [{matchLabels: {a: '*'}}]}]

--- # warning: A Service selector is not validated.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toServices: [{k8sServiceSelector: {selector: {matchLabels: {a: '*'}}}}]}]

--- # passes: A source before the key.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toEndpoints: [{matchLabels: {'k8s:app': cart}}]}]

--- # error: A key that older releases rewrote.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromEndpoints: [{matchLabels: {$host: ''}}]}]

--- # warning: It passed before 1.20.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromEndpoints: [{matchLabels: {$host: ''}}]}]
--- # configuration
versions: {cilium: "1.19"}

--- # passes: A CIDR group selector takes it.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromCIDRSet: [{cidrGroupSelector: {matchLabels: {$host: ''}}}]}]

--- # error: Nodes and CIDR groups.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: main}
spec:
  nodeSelector: {matchLabels: {a: '*'}}
  ingress:
  - {fromNodes: [{matchLabels: {a: '*'}}]}
  - {fromCIDRSet: [{cidrGroupSelector: {matchLabels: {a: '*'}}}]}

--- # error: A pool takes no source.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: main}
spec:
  serviceSelector: {matchLabels: {'k8s:app': cart}}

--- # error: An L2 policy.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: main}
spec:
  nodeSelector: {matchLabels: {a: '*'}}
  serviceSelector: {matchLabels: {a: '*'}}

--- # error: A BGP cluster config.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  nodeSelector: {matchLabels: {a: '*'}}

--- # error: A BGP peer config.
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: main}
spec:
  families: [{advertisements: {matchLabels: {a: '*'}}}]

--- # error: A BGP advertisement.
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: main}
spec:
  advertisements: [{advertisementType: Service, selector: {matchLabels: {a: '*'}}}]

--- # warning: An egress policy is not validated.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  selectors: [{podSelector: {matchLabels: {a: '*'}}}]
  egressGateways: [{nodeSelector: {matchLabels: {a b: c}}}]

--- # warning: Nor is a redirect.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main, namespace: shop}
spec:
  redirectBackend: {localEndpointSelector: {matchLabels: {a: '*'}}}
