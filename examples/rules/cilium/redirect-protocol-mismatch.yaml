--- # error: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    addressMatcher: {ip: 169.254.20.10, toPorts: [{port: '53', protocol: TCP}]}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '5353', protocol: UDP}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    addressMatcher: {ip: 169.254.20.10, toPorts: [{port: '53', protocol: TCP}]}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '5353', protocol: TCP}]
