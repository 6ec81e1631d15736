--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
    egressIP: 10.4.0.9
    interface: ens5

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
    egressIP: 10.4.0.9
