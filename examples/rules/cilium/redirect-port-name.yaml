--- # error: Two ports without names.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP}, {port: '53', protocol: TCP}]

--- # passes: With names.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP, name: udp}, {port: '53', protocol: TCP, name: tcp}]

--- # passes: The name of a single port is not read.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main, namespace: shop}
spec:
  redirectFrontend: {addressMatcher: {ip: 10.0.0.1, toPorts: [{port: '1'}]}}
  redirectBackend: {toPorts: [{port: '1', name: a_b}]}

--- # error: It is when the frontend has several.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main, namespace: shop}
spec:
  redirectFrontend:
    addressMatcher: {ip: 10.0.0.1, toPorts: [{port: '1', name: a}, {port: '2', name: b}]}
  redirectBackend: {toPorts: [{port: '1', name: a_b}]}
