--- # warning: A misspelt logger.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {routing: debug}}

--- # passes: Its name.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {router: debug}}

--- # warning: One letter is off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {routr: debug}}

--- # warning: A filter that has no logger of its own.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {file_system_buffer: debug}}

--- # passes: The default, and newer loggers.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {default: warn, json_rpc: debug, ip_tagging: debug}}
