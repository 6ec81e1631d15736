--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: nodes}
spec:
  nodeSelector: {}
  ingress:
  - toPorts:
    - ports: [{port: '10250', protocol: TCP}]
      rules: {http: [{path: /metrics}]}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: nodes}
spec:
  nodeSelector: {}
  ingress:
  - toPorts:
    - ports: [{port: '10250', protocol: TCP}]
