--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: []
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [0.0.0.0/0]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
