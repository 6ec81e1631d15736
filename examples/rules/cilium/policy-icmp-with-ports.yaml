--- # error: Both in one entry.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - icmps: [{fields: [{type: 8}]}]
    toPorts: [{ports: [{port: '22'}]}]

--- # passes: An entry for each.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - icmps: [{fields: [{type: 8}]}]
  - toPorts: [{ports: [{port: '22'}]}]

--- # passes: An empty list does not count.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{}], toPorts: []}]

--- # error: Empty items do.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{}], toPorts: [{}]}]
