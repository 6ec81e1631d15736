--- # error: HTTP rules for nodes.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: nodes}
spec:
  nodeSelector: {}
  ingress:
  - toPorts:
    - ports: [{port: '10250', protocol: TCP}]
      rules: {http: [{path: /metrics}]}

--- # passes: Only the port.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: nodes}
spec:
  nodeSelector: {}
  ingress:
  - toPorts:
    - ports: [{port: '10250', protocol: TCP}]

--- # passes: Nodes take DNS rules on egress.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: main}
spec:
  nodeSelector: {}
  egress: [{toPorts: [{ports: [{port: '53', protocol: TCP}], rules: {dns: [{}]}}]}]

--- # error: But no HTTP rules there.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: main}
spec:
  nodeSelector: {}
  egress: [{toPorts: [{ports: [{port: '53', protocol: TCP}], rules: {http: [{}]}}]}]

--- # passes: A clusterwide policy for pods.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: main}
spec:
  endpointSelector: {}
  ingress: [{toPorts: [{ports: [{port: '80', protocol: TCP}], rules: {http: [{}]}}]}]
