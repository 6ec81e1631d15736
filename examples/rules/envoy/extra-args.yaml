--- # error: A flag joined to its value.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--base-id=3]

--- # passes: Two items.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--base-id, '3']

--- # error: Flags that Envoy Gateway passes.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs:
  - -l
  - debug
  - --config-yaml
  - '{}'
  - --cpuset-threads
  - --drain-time-s 5
  - --service-node=a
  - --drain-strategy
  - gradual
  - --component-log-level
  - 'http:debug'

--- # warning: Before 1.5 it passes no component levels by default.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--component-log-level, 'http:debug']
--- # configuration
versions: {envoyGateway: "1.4"}

--- # error: Unless a logger is configured.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  logging: {level: {router: debug}}
  extraArgs: [--component-log-level, 'http:debug']
--- # configuration
versions: {envoyGateway: "1.4"}

--- # warning: Before 1.2 it passes no drain strategy.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--drain-strategy, gradual]
--- # configuration
versions: {envoyGateway: "1.1"}

--- # error: Concurrency in both places.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  concurrency: 2
  extraArgs: [--concurrency, '2']

--- # passes: In one place.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--concurrency, '2']

--- # passes: Values that look like flags.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--log-format, '--level=%l %v', --service-zone, --log-level]

--- # passes: Envoy ignores what follows two dashes.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: ['--', --base-id=3]

--- # warning: A patch replaces the arguments.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  extraArgs: [--base-id=3]
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {containers: [{name: envoy, args: [--help]}]}}}}}
