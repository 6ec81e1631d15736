--- # error: One equals sign.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {accessLog: {settings: [{matches: ['response.code = 500']}]}}

--- # passes: A comparison.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {accessLog: {settings: [{matches: ['response.code == 500']}]}}

--- # error: An authorization expression.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  authorization: {rules: [{action: Allow, cel: 'request.path.startsWith('}]}

--- # passes: Names are not checked.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  authorization: {rules: [{action: Allow, cel: anything.goes()}]}

--- # passes: Logging is off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  telemetry: {accessLog: {disable: true, settings: [{matches: [a = 1]}]}}
