--- # error: Both an interface and an address.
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

--- # passes: Only the address.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}
    egressIP: 10.4.0.9

--- # error: An empty list leaves the single gateway in use.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {interface: ens5, egressIP: 10.0.0.1}
  egressGateways: []

--- # passes: A list takes its place, and empty text is no value.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {interface: ens5, egressIP: 10.0.0.1}
  egressGateways: [{interface: '', egressIP: 10.0.0.2}, {egressIP: ''}]

--- # error: A gateway of the list.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  egressGateways: [{interface: ens5, egressIP: 10.0.0.1}]

--- # passes [patch]: Another manager may own a list.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  egressGateway: {interface: ens5, egressIP: 10.0.0.1}
