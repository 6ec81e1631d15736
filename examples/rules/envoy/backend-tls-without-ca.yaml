--- # warning: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {sni: stock.example}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {wellKnownCACertificates: System}
