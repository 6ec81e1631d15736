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
--- # warning: A misspelt label
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: carts}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # passes: The template's label
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # warning: The pods are in another namespace
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: front}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # passes: That workload has a Service of its own
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: front}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # passes: Pods that an operator may make
apiVersion: v1
kind: Service
metadata: {name: orders, namespace: shop}
spec:
  selector: {cnpg.io/cluster: orders}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # warning: The key was renamed
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {component: cart}
  ports: [{port: 80, targetPort: 8080}]
