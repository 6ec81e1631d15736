--- # error: A new container without an image.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {containers: [{name: proxy, tty: true}]}}}}}

--- # passes: The generated container.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {containers: [{name: envoy, tty: true}]}}}}}

--- # passes: A declared init container.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        initContainers: [{name: warm, image: warm}]
        patch: {value: {spec: {template: {spec: {initContainers: [{name: warm, tty: true}]}}}}}

--- # error: One that is not declared.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {initContainers: [{name: cold, tty: true}]}}}}}

--- # warning: The class's EnvoyProxy may declare it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  mergeType: JSONMerge
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {spec: {initContainers: [{name: cold}]}}}}}

--- # passes: A number as a quantity, and a deletion.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch:
          value:
            spec:
              template:
                spec:
                  containers:
                  - {name: envoy, resources: {limits: {cpu: 1}}}
                  - {name: gone, $patch: delete}

--- # error: A directive replaces the list.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch:
          value: {spec: {template: {spec: {containers: [{name: envoy}, {$patch: replace}]}}}}

--- # error: So does JSONMerge.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDaemonSet:
        patch:
          type: JSONMerge
          value: {spec: {template: {spec: {containers: [{name: envoy}]}}}}

--- # error: Items without their keys.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch:
          value:
            spec:
              template:
                spec:
                  containers:
                  - name: envoy
                    ports: [{name: web, hostPort: 80}]
                    env: [{value: a}]
                    volumeMounts: [{name: a}]
                  volumes: [{emptyDir: {}}]
      envoyService: {patch: {value: {spec: {ports: [{nodePort: 30080}]}}}}

--- # passes: A quoted annotation.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {metadata: {annotations: {scrape: 'true'}}}}}}

--- # error: An annotation that is not text.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        patch: {value: {spec: {template: {metadata: {annotations: {scrape: true}}}}}}

--- # error: A list of operations as the value.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes: {envoyHpa: {patch: {value: [{op: remove, path: /spec}]}}}
