--- # error: A Service in another namespace.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: kube-system}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP}]

--- # passes: In the policy's own.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: node-dns, namespace: infra}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: dns, namespace: infra}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: node-dns}}
    toPorts: [{port: '53', protocol: UDP}]

--- # passes: The namespace is chosen when it is applied.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main}
spec:
  redirectFrontend: {serviceMatcher: {serviceName: dns, namespace: infra}}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: dns}}
    toPorts: [{port: '53', protocol: UDP}]

--- # error: But it is never empty.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main}
spec:
  redirectFrontend: {serviceMatcher: {serviceName: dns, namespace: ''}}
  redirectBackend:
    localEndpointSelector: {matchLabels: {app: dns}}
    toPorts: [{port: '53', protocol: UDP}]
