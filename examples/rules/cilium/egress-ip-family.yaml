--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: ['fd00:20::/64']
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
    egressIP: 10.4.0.9

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: ['fd00:20::/64']
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
    interface: ens5
