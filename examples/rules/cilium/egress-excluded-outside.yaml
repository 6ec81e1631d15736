--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  excludedCIDRs: [172.21.5.0/24]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  excludedCIDRs: [172.20.5.0/24]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
