--- # warning: No destinations.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: []
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: Every destination.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [0.0.0.0/0]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # warning: No selectors.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  selectors: []
