--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: 192.0.2.7, port: 443}}]

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example., port: 443}}]
