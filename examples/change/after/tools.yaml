apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: wiki, namespace: tools}
spec:
  parentRefs: [{name: public, namespace: infra}]
  hostnames: [wiki.example.com]
  rules: [{backendRefs: [{name: wiki, port: 80}]}]
---
apiVersion: v1
kind: Service
metadata: {name: wiki, namespace: tools}
spec: {selector: {app: wiki}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki, namespace: tools}
spec:
  selector: {matchLabels: {app: wiki}}
  template:
    metadata: {labels: {app: wiki}}
    spec: {containers: [{name: wiki, image: registry.example.com/wiki:1}]}
