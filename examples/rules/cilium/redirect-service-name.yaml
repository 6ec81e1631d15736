--- # error: An empty name.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: '', namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP}]

--- # passes: The Service's name.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP}]
