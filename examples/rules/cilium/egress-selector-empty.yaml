--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{nodeSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{nodeSelector: {}, podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
