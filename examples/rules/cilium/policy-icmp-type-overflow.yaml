--- # error: Past 32 bits.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: 8000000000}]}]

--- # passes: A real type.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: 8}]}]

--- # error: Below 32 bits.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{fields: [{type: -2147483649}]}]}]

--- # passes: The ends of the range.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{fields: [{type: -2147483648}, {type: 2147483647}]}]}]
