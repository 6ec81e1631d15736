--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: envoy
  listeners:
  - {name: web, port: 8000, protocol: HTTP}

--- # warning: A Backend while that API is off.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: printer, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.40, port: 80}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}

--- # passes: With it on.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: printer, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.40, port: 80}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {enableBackend: true}

--- # passes: No configuration is in sight.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: printer, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.40, port: 80}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: envoy-gateway, namespace: system}
spec:
  selector: {matchLabels: {app: envoy-gateway}}
  template:
    metadata: {labels: {app: envoy-gateway}}
    spec:
      containers:
      - name: main
        image: envoyproxy/gateway:v1.9.0
        args:
        - server

--- # passes: crdgate's configuration wins.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: printer, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.40, port: 80}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}
--- # configuration
switches: {envoyGateway: {extensionApis.enableBackend: true}}

--- # passes: Two installations disagree.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: printer, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.40, port: 80}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: other}
data:
  envoy-gateway.yaml: |
    extensionApis: {enableBackend: true}

--- # warning: Only the ConfigMap beside the workload counts.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: printer, namespace: shop}
spec:
  endpoints: [{ip: {address: 192.0.2.40, port: 80}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: envoy-gateway, namespace: system}
spec:
  selector: {matchLabels: {app: envoy-gateway}}
  template:
    metadata: {labels: {app: envoy-gateway}}
    spec:
      containers:
      - name: main
        image: envoyproxy/gateway:v1.9.0
        args:
        - server
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: other}
data:
  envoy-gateway.yaml: |
    extensionApis: {enableBackend: true}

--- # warning: A route to a Backend.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: printer}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}

--- # warning: Lua is off by default from 1.9.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: script, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua: [{type: Inline, inline: function envoy_on_request(h) end}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}

--- # passes: It was on in 1.8.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: script, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua: [{type: Inline, inline: function envoy_on_request(h) end}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: envoy-gateway, namespace: system}
spec:
  selector: {matchLabels: {app: envoy-gateway}}
  template:
    metadata: {labels: {app: envoy-gateway}}
    spec:
      containers:
      - name: main
        image: envoyproxy/gateway:v1.8.3
        args:
        - server

--- # passes: The older switch still turns it on.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata: {name: script, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  lua: [{type: Inline, inline: function envoy_on_request(h) end}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {disableLua: false}

--- # warning: A global rate limit with no service for it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: tuning, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit: {global: {rules: [{limit: {requests: 5, unit: Second}}]}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    extensionApis: {}

--- # passes: With one.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: tuning, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit: {global: {rules: [{limit: {requests: 5, unit: Second}}]}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: envoy-gateway-config, namespace: system}
data:
  envoy-gateway.yaml: |
    rateLimit: {backend: {type: Redis}}

--- # warning: L2 announcements are off by default.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec: {loadBalancerIPs: true}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cilium-config, namespace: system}
data: {enable-ipv4: "true"}

--- # passes: The agent's flag wins over its ConfigMap.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec: {loadBalancerIPs: true}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cilium-config, namespace: system}
data: {enable-l2-announcements: "false"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: cilium, namespace: system}
spec:
  selector: {matchLabels: {app: cilium}}
  template:
    metadata: {labels: {app: cilium}}
    spec:
      containers:
      - name: main
        image: quay.io/cilium/cilium:v1.19.4
        args:
        - --enable-l2-announcements

--- # warning: The chart's values leave them off.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec: {loadBalancerIPs: true}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: cilium, namespace: system}
spec:
  chart: {spec: {chart: cilium, version: 1.19.4}}

--- # passes: Some values come from elsewhere.
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec: {loadBalancerIPs: true}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: cilium, namespace: system}
spec:
  chart: {spec: {chart: cilium, version: 1.19.4}}
  valuesFrom: [{kind: ConfigMap, name: values}]

--- # warning: TCP needs Traefik's experimental channel.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: db, port: 5432, protocol: TCP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: system}
spec:
  selector: {matchLabels: {app: traefik}}
  template:
    metadata: {labels: {app: traefik}}
    spec:
      containers:
      - name: main
        image: traefik:v3.7.1
        args:
        - --providers.kubernetesgateway
        - --entryPoints.db.address=:5432
