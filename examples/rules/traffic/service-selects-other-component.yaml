--- # shared
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart, role: web}}
  template:
    metadata: {labels: {app: cart, role: web}}
    spec:
      containers:
        - name: cart
          image: example.com/cart
          ports: [{containerPort: 8080}]
--- # shared
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: shop}
spec:
  selector: {matchLabels: {app: cart, role: cache}}
  template:
    metadata: {labels: {app: cart, role: cache}}
    spec:
      containers:
        - name: cache
          image: example.com/cache
          ports: [{containerPort: 6379}]
--- # warning: The cache has the label too
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
--- # passes: The selector tells them apart
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart, role: web}
  ports: [{port: 80, targetPort: 8080}]
--- # passes: The other workload declares no port
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: shop}
spec:
  selector: {matchLabels: {app: cart, role: cache}}
  template:
    metadata: {labels: {app: cart, role: cache}}
    spec:
      containers:
        - name: cache
          image: example.com/cache
