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

--- # warning: A method that headers lack.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: script, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua:
  - type: Inline
    inline: |
      function envoy_on_request(handle)
        handle:headers():set("x-shop", "1")
      end

--- # passes: One that they have.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: script, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua:
  - type: Inline
    inline: |
      function envoy_on_request(handle)
        handle:headers():replace("x-shop", "1")
      end

--- # warning: Through a local.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: script, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua:
  - type: Inline
    inline: |
      function envoy_on_request(handle)
        local body = handle:body()
        handle:logInfo(body:size())
      end

--- # passes: A method of a header's value.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: script, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua:
  - type: Inline
    inline: |
      function envoy_on_request(handle)
        local path = handle:headers():get(":path")
        handle:logInfo(path:lower())
      end
