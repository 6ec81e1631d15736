--- # warning: An IPv4 address for an IPv6 destination.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: ['fd00:20::/64']
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
    egressIP: 10.4.0.9

--- # passes: An interface serves both.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: ['fd00:20::/64']
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
    interface: ens5

--- # warning: An IPv6 address for an IPv4 destination.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  egressGateways: [{egressIP: 'fd00::9'}]

--- # passes: One family.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  egressGateways: [{egressIP: 10.4.0.9}]
