--- # error: Server names beside HTTP rules.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '443', protocol: TCP}]
      serverNames: [example.org]
      rules: {http: [{method: PUT}]}

--- # passes: Only the names.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toPorts:
    - ports: [{port: '443', protocol: TCP}]
      serverNames: [example.org]

--- # passes: The proxy terminates TLS.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress:
  - toPorts:
    - ports: [{port: '443', protocol: TCP}]
      serverNames: [example.org]
      terminatingTLS: {secret: {name: tls}}
      rules: {http: [{}]}
