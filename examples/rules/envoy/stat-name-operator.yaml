--- # error: The usual fault.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {clusterStatName: '%NAMESPACE%/%ROUTE_NAME%'}}

--- # passes: The same, corrected.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {clusterStatName: '%ROUTE_NAMESPACE%/%ROUTE_NAME%'}}
