--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: EchoReply}]}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  ingress:
  - icmps: [{fields: [{type: EchoRequest}]}]
