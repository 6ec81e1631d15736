--- # warning: A URL.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: edge}
spec: {fqdn: 'https://origin.example.org'}

--- # passes: A host's name.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: edge}
spec: {fqdn: 'origin.example.org'}

--- # warning: A port.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: shop}
spec:
  fqdn: 'origin.example:443'

--- # warning: An IP address.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: shop}
spec:
  fqdn: 192.0.2.7

--- # passes: Capitals, an underscore and a final dot.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: shop}
spec:
  fqdn: _Origin.example.
