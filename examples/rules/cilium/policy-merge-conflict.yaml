--- # error: The usual fault.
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

--- # passes: The same, corrected.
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
