--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toCIDRSet: [{cidr: 10.8.0.0/16, except: [10.9.1.0/24]}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toCIDRSet: [{cidr: 10.8.0.0/16, except: [10.8.1.0/24]}]
