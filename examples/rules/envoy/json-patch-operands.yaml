--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP}]
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec:
  controllerName: gateway.envoyproxy.io/gatewayclass-controller

--- # error: Add without a value.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: tuning, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: add, path: /enable_reuse_port}

--- # passes: Add with a value.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: tuning, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: add, path: /enable_reuse_port, value: false}

--- # error: No path.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: remove}

--- # error: Operands that do not fit.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: remove, path: /a, value: 1}
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: move, path: /a}
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: test, path: /a, value: 1, from: /b}

--- # passes: An empty value, and a copy.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: add, path: /statPrefix, value: ''}
  - type: type.googleapis.com/envoy.config.listener.v3.Listener
    name: shop/edge/web
    operation: {op: copy, path: /a, from: /name}

--- # error: In a bootstrap.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: JSONPatch, jsonPatches: [{op: replace, path: /admin}]}

--- # passes: Patches that a Merge does not read.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  bootstrap: {type: Merge, value: '', jsonPatches: [{op: replace, path: /admin}]}
