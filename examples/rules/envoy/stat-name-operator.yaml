--- # error: An operator that does not exist.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {clusterStatName: '%NAMESPACE%/%ROUTE_NAME%'}}

--- # passes: Operators that do.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {clusterStatName: '%ROUTE_NAMESPACE%/%ROUTE_NAME%'}}

--- # error: A route's name takes fewer.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  telemetry: {metrics: {routeStatName: '%BACKEND_REFS%'}}

--- # passes: Those that it takes.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  telemetry: {metrics: {routeStatName: '%ROUTE_KIND%/%ROUTE_RULE_NAME%'}}

--- # error: A lone percent sign.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {metrics: {clusterStatName: 5%}}
