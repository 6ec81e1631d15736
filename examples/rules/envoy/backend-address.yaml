--- # error: An IP address under fqdn.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: 192.0.2.7, port: 443}}]

--- # passes: A name, with a final dot.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock.example., port: 443}}]

--- # error: A hostname that is no DNS name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{hostname: Stock_1.example, ip: {address: 192.0.2.7, port: 80}}]

--- # error: An address with a leading zero.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.07, port: 80}}]

--- # warning: One label.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: stock, port: 80}}]

--- # warning: Loopback.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints:
  - {ip: {address: 127.0.0.1, port: 80}}
  - {ip: {address: '::ffff:127.0.0.1', port: 80}}

--- # passes: IPv6 with a zone.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{ip: {address: 'fe80::1%eth0', port: 80}}]

--- # passes: One label and loopback, with the Host provider.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints:
  - {fqdn: {hostname: localhost, port: 80}}
  - {ip: {address: 127.0.0.1, port: 80}}
--- # configuration
switches:
  envoyGateway: {provider.custom.infrastructure.type: Host}

--- # error: An IP address under fqdn, even with the Host provider.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: stock, namespace: shop}
spec:
  endpoints: [{fqdn: {hostname: 127.0.0.1, port: 80}}]
--- # configuration
switches:
  envoyGateway: {provider.custom.infrastructure.type: Host}
