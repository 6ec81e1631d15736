--- # error: A request above its limit.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        container: {resources: {requests: {cpu: 2}, limits: {cpu: 500m}}}

--- # passes: A request below its limit.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        container: {resources: {requests: {cpu: 500m}, limits: {cpu: 2}}}

--- # passes: One amount in two spellings.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDaemonSet:
        container: {resources: {requests: {memory: 1024Mi}, limits: {memory: 1Gi}}}

--- # error: A Deployment's other settings.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        replicas: -1
        strategy: {type: Recreate, rollingUpdate: {}}
        pod: {labels: {team: a b}}
        initContainers: [{name: warm, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]

--- # passes: An autoscaler owns the replicas.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes: {envoyDeployment: {replicas: -1}, envoyHpa: {maxReplicas: 2}}

--- # error: A Service's name and labels.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes: {envoyService: {name: Edge.Proxy, labels: {my team: shop}}}

--- # warning: A patch may mend it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider:
    type: Kubernetes
    kubernetes: {envoyService: {name: Edge, patch: {value: {metadata: {name: edge}}}}}

--- # error: A quoted count, and a negative one.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyPDB: {minAvailable: '1', maxUnavailable: -1}}}

--- # passes: A percentage.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: proxies, namespace: shop}
spec:
  provider: {type: Kubernetes, kubernetes: {envoyPDB: {minAvailable: 50%}}}
