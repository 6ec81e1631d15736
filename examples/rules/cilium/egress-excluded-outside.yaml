--- # warning: An exclusion beside the destination.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  excludedCIDRs: [172.21.5.0/24]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: One inside it.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  excludedCIDRs: [172.20.5.0/24]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # passes: An exclusion need only touch a destination.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  destinationCIDRs: [10.2.0.0/16, 10.0.0.0/16]
  excludedCIDRs: [10.0.0.0/8, 10.2.255.255/32]

--- # warning: Between two destinations.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  destinationCIDRs: [10.2.0.0/16, 10.0.0.0/16]
  excludedCIDRs: [10.1.0.0/16]

--- # passes [patch]: Another manager may own the destinations.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  excludedCIDRs: [10.1.0.0/16]
