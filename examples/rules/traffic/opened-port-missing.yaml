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
--- # warning: The Service's name for the port
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress:
    - ports: [{port: web}]
--- # passes: The container's name
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress:
    - ports: [{port: http}]
--- # warning: TCP by default, for a UDP port
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress:
    - ports: [{port: 514}]
---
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
          ports: [{containerPort: 514, protocol: UDP}]
--- # passes: Both protocols
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress:
    - ports: [{port: 514}, {port: 514, protocol: UDP}]
---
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
          ports: [{containerPort: 514, protocol: UDP}]
--- # passes: A policy for the whole namespace
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress:
    - ports: [{port: web}]
