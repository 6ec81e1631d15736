--- # shared
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      containers:
        - name: cart
          image: example.com/cart
          ports: [{name: http, containerPort: 8080}]
--- # shared
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: front}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: example.com/web
          ports: [{name: http, containerPort: 8080}]
--- # warning: The name under another key
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-in, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app.kubernetes.io/name: cart}}
  ingress:
    - fromEntities: [cluster]
--- # passes: The template's label
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-in, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEntities: [cluster]
--- # warning: A peer in another namespace
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-in, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEndpoints: [{matchLabels: {app: web}}]
--- # passes: The peer names its namespace
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-in, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEndpoints: [{matchLabels: {app: web, io.kubernetes.pod.namespace: front}}]
--- # passes: Pods that an operator may make
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-in, namespace: shop}
spec:
  endpointSelector: {matchLabels: {cnpg.io/cluster: orders}}
  ingress:
    - fromEntities: [cluster]
--- # warning: A namespace has no label called name
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress:
    - from: [{namespaceSelector: {matchLabels: {name: monitoring}}}]
---
apiVersion: v1
kind: Namespace
metadata: {name: monitoring}
--- # passes: The namespace was given that label
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress:
    - from: [{namespaceSelector: {matchLabels: {name: monitoring}}}]
---
apiVersion: v1
kind: Namespace
metadata: {name: monitoring, labels: {name: monitoring}}
--- # warning: A namespace's label is asked of pods
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEndpoints: [{matchLabels: {kubernetes.io/metadata.name: monitoring}}]
