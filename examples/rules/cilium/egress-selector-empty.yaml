--- # error: Only a node selector.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{nodeSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: A pod selector too.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{nodeSelector: {}, podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: A namespace selector is enough.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  selectors: [{namespaceSelector: {}}]
