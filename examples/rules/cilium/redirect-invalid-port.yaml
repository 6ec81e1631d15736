--- # error: Not an octal number.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '0853', protocol: UDP}]

--- # passes: A plain number.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP}]

--- # error: Port 0 on the frontend.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main, namespace: shop}
spec:
  redirectFrontend: {addressMatcher: {ip: 10.0.0.1, toPorts: [{port: '0', protocol: UDP}]}}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: dns}}
    toPorts: [{port: '53', protocol: UDP}]
