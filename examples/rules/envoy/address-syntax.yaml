--- # error: An address without a prefix length.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {loadBalancerSourceRanges: [192.0.2.7]}}}

--- # passes: Host bits are fine.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {loadBalancerSourceRanges: [192.0.2.7/24]}}}

--- # error: Client ranges of a SecurityPolicy.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  authorization:
    rules: [{action: Allow, principal: {clientCIDRs: [10.0.0.0/33, 010.0.0.0/8, 10.0.0.0/+8]}}]

--- # passes: IPv6, and a zero before the length.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  authorization:
    rules: [{action: Allow, principal: {clientCIDRs: ['2001:db8::/32', 10.0.0.0/08]}}]

--- # error: A rate limit's source.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata: {name: settings, namespace: shop}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
  rateLimit: {global: {rules: [{clientSelectors: [{sourceCIDR: {value: 10.0.0.1}}]}]}}

--- # error: An IPv6 loadBalancerIP.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {loadBalancerIP: '2001:db8::1'}}}

--- # passes: An IPv4 one.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyService: {loadBalancerIP: 192.0.2.7}}}

--- # passes: The Host provider reads no Kubernetes settings.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Host, host: {}, kubernetes: {envoyService: {loadBalancerIP: none}}}
