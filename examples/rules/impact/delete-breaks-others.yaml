--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  rules:
    - backendRefs:
        - {name: cart, port: 80}
        - {group: lb.kilic.dev, kind: Upstream, name: origin, port: 80}

--- # warning [delete]: A route still sends traffic to the Service.
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec: {ports: [{port: 80}]}

--- # passes [delete]: Nothing names the Service.
apiVersion: v1
kind: Service
metadata: {name: basket, namespace: shop}
spec: {ports: [{port: 80}]}

--- # passes [delete]: The route goes too, as its Namespace is terminating.
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, deletionTimestamp: "2026-03-01T00:00:00Z"}

--- # warning [delete, partial]: An Upstream is gone even where not all objects are known.
apiVersion: lb.kilic.dev/v1alpha1
kind: Upstream
metadata: {name: origin, namespace: shop}
spec: {fqdn: origin.shop.example}

--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]

--- # error [delete]: A Gateway has a route and a policy, and the configuration refuses such deletes.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: staff-only, namespace: infra}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
--- # configuration
rules: {impact: error}

--- # warning [delete]: The same in a terminating Namespace, which must be able to empty.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: envoy
  listeners: [{name: web, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: v1
kind: Namespace
metadata: {name: infra, deletionTimestamp: "2026-03-01T00:00:00Z"}
--- # configuration
rules: {impact: error}

--- # warning [delete]: A Namespace holds the Gateway of a route in another.
apiVersion: v1
kind: Namespace
metadata: {name: infra}

--- # passes [delete]: A Namespace holds only the route.
apiVersion: v1
kind: Namespace
metadata: {name: shop}

--- # warning [delete]: A Gateway has the class.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}

--- # warning [delete]: A policy names the CIDR group.
apiVersion: cilium.io/v2
kind: CiliumCIDRGroup
metadata: {name: offices}
spec: {externalCIDRs: [192.0.2.0/24]}
---
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata: {name: from-offices}
spec:
  endpointSelector: {}
  ingress: [{fromCIDRSet: [{cidrGroupRef: offices}]}]

--- # warning [delete]: A BGP peer names the config.
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: rack}
spec: {}
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: racks}
spec:
  bgpInstances:
    - name: main
      localASN: 64512
      peers: [{name: switch, peerAddress: 192.0.2.1, peerConfigRef: {name: rack}}]
