--- # error: A padded router id.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: core, routerID: 10.0.0.07}]

--- # passes: Without the zero.
apiVersion: cilium.io/v2
kind: CiliumBGPNodeConfigOverride
metadata: {name: worker-1}
spec:
  bgpInstances: [{name: core, routerID: 10.0.0.7}]

--- # error: An egress address.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: main}
spec:
  selectors: [{podSelector: {matchLabels: {app: cart}}}]
  destinationCIDRs: [192.0.2.0/24]
  egressGateway: {nodeSelector: {matchLabels: {role: egress}}}
  egressGateways: [{egressIP: 10.0.0.02}]

--- # error: A redirected address.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main, namespace: shop}
spec:
  redirectFrontend: {addressMatcher: {ip: '10.0.0.1 ', toPorts: [{port: '53', protocol: UDP}]}}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: dns}}
    toPorts: [{port: '53', protocol: UDP}]

--- # error: A peer's address.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p, peerAddress: ' 10.0.0.1'}]}]

--- # passes: IPv6 with a zone.
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: main}
spec:
  bgpInstances: [{name: a, peers: [{name: p, peerAddress: 'fe80::1%eth0'}]}]
