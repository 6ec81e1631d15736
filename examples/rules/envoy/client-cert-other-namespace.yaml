--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {name: proxy-tls, namespace: vault}}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  backendTLS: {clientCertificateRef: {name: proxy-tls, namespace: shop}}
