--- # warning: The usual fault.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: edge}
spec: {fqdn: 'https://origin.example.org'}

--- # passes: The same, corrected.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: edge}
spec: {fqdn: 'origin.example.org'}
