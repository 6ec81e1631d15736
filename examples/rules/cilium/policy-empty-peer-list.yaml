--- # warning: No names, with ports.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toFQDNs: []
    toPorts: [{ports: [{port: '443'}]}]

--- # passes: One name.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toFQDNs: [{matchName: example.org}]
    toPorts: [{ports: [{port: '443'}]}]

--- # warning: An empty list beside a filled one.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toEndpoints: [{}], toEntities: []}]

--- # passes: The entry matches nothing, as it says.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toEndpoints: [], toFQDNs: [], toPorts: [{}]}]

--- # passes: An empty list of groups is as good as none.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toServices: [{}], toPorts: [{}], toGroups: []}]
