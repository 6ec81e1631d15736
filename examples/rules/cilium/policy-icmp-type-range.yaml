--- # warning: Above 255.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: 300}]}]

--- # passes: A real type.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: 3}]}]

--- # passes: The highest, in quotes.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{fields: [{type: '255'}]}]}]

--- # warning: The highest that can be decoded.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{fields: [{type: 2147483647}]}]}]
