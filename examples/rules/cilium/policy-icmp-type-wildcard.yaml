--- # warning: EchoReply is type 0.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: EchoReply}]}]

--- # passes: EchoRequest.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: EchoRequest}]}]

--- # passes: In IPv6 it is not 0.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{fields: [{type: EchoReply, family: IPv6}]}]}]

--- # warning: Zero and below.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{icmps: [{fields: [{type: 0}, {type: -2147483648}]}]}]
