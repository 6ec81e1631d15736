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
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, labels: {app: cart}}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # warning: The container's name for the port
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  endpoints: [{port: http}]
--- # passes: The Service's name for it
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  endpoints: [{port: web}]
--- # warning: The Service has no labels of its own
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  endpoints: [{port: web}]
---
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # warning: A label like it
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: cart}}
  endpoints: [{port: web}]
--- # passes: An operator may make the Service
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: ledger}}
  endpoints: [{port: web}]
--- # warning: A PodMonitor with the name that the Service gives
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  podMetricsEndpoints: [{port: web}]
--- # passes: A PodMonitor with the container's name
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  podMetricsEndpoints: [{port: http}]
--- # passes [partial]: Another Service may have the port
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  endpoints: [{port: http}]
--- # warning: The Service's name in place of its label
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: ledger-web}}
  endpoints: [{port: web}]
---
apiVersion: v1
kind: Service
metadata: {name: ledger-web, namespace: shop}
spec:
  selector: {app: ledger}
  ports: [{name: web, port: 80, targetPort: 8080}]
--- # warning: A number that no container declares
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: agent, namespace: shop}
spec:
  selector: {matchLabels: {app: agent}}
  podMetricsEndpoints: [{portNumber: 9598}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: shop}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
        - name: agent
          image: example.com/agent
--- # passes: It is declared
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: agent, namespace: shop}
spec:
  selector: {matchLabels: {app: agent}}
  podMetricsEndpoints: [{portNumber: 9598}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: shop}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
        - name: agent
          image: example.com/agent
          ports: [{containerPort: 9598}]
