--- # error: From TCP to UDP.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    addressMatcher: {ip: 169.254.20.10, toPorts: [{port: '53', protocol: TCP}]}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '5353', protocol: UDP}]

--- # passes: From TCP to TCP.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    addressMatcher: {ip: 169.254.20.10, toPorts: [{port: '53', protocol: TCP}]}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '5353', protocol: TCP}]

--- # error: The one port of a Service.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main, namespace: shop}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: shop, toPorts: [{port: '53', protocol: TCP}]}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: dns}}
    toPorts: [{port: '53', protocol: UDP}]
