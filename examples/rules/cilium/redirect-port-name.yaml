--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP}, {port: '53', protocol: TCP}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP, name: udp}, {port: '53', protocol: TCP, name: tcp}]
