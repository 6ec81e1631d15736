--- # error: Two authentication modes for one port.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromEndpoints: [{}]
    toPorts: [{ports: [{port: '9090'}]}]
    authentication: {mode: required}
  - fromEndpoints: [{}]
    toPorts: [{ports: [{port: '9090'}]}]
    authentication: {mode: disabled}

--- # passes: For different ports.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - fromEndpoints: [{}]
    toPorts: [{ports: [{port: '9090'}]}]
    authentication: {mode: required}
  - fromEndpoints: [{}]
    toPorts: [{ports: [{port: '9091'}]}]
    authentication: {mode: disabled}

--- # error: HTTP and DNS for the same peers, in another order.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - toEntities: [host, world]
    toPorts: [{ports: [{port: '53', protocol: TCP}], rules: {http: [{}]}}]
  - {toEntities: [world, host], toPorts: [{ports: [{port: '53'}], rules: {dns: [{}]}}]}

--- # passes: Another protocol.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - {toEntities: [host], toPorts: [{ports: [{port: '53', protocol: TCP}], rules: {http: [{}]}}]}
  - {toEntities: [host], toPorts: [{ports: [{port: '53', protocol: UDP}], rules: {dns: [{}]}}]}

--- # passes: Other peers.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - {toEntities: [host], toPorts: [{ports: [{port: '53', protocol: TCP}], rules: {http: [{}]}}]}
  - {toEntities: [cluster], toPorts: [{ports: [{port: '53', protocol: ANY}], rules: {dns: [{}]}}]}

--- # error: One port name in two cases.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - {toPorts: [{ports: [{port: 'web', protocol: TCP}], rules: {http: [{}]}}]}
  - {toPorts: [{ports: [{port: 'WEB', protocol: TCP}], rules: {dns: [{}]}}]}

--- # error: Two modes for all ports.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - {toEndpoints: [{}], authentication: {mode: required}}
  - {toEndpoints: [{}], authentication: {mode: disabled}}

--- # passes: Entries that match nothing.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - toEndpoints: []
    toPorts: [{ports: [{port: '1', protocol: TCP}]}]
    authentication: {mode: required}
  - toEndpoints: []
    toPorts: [{ports: [{port: '1', protocol: TCP}]}]
    authentication: {mode: disabled}

--- # warning: Services may stand for no address.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - {toServices: [{}], authentication: {mode: required}}
  - {toServices: [{}], authentication: {mode: disabled}}
