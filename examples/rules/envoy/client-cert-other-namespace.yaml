--- # error: A Secret in another namespace.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {name: proxy-tls, namespace: vault}}

--- # passes: A Secret in the same namespace.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {name: proxy-tls, namespace: shop}}

--- # error: On a Backend.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example, port: 443}}]
  tls: {clientCertificateRef: {name: client, namespace: vault}}

--- # passes: No namespace is named.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {name: client}}

--- # passes: The object's namespace is chosen when it is applied.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies}
spec:
  backendTLS: {clientCertificateRef: {name: client, namespace: vault}}
