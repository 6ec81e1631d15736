--- # warning: The slice leaves the name out
apiVersion: v1
kind: Service
metadata: {name: nas, namespace: shop}
spec:
  ports: [{name: web, port: 80}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: nas, namespace: shop, labels: {kubernetes.io/service-name: nas}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.7]}]
ports: [{port: 5000}]
--- # passes: The same name
apiVersion: v1
kind: Service
metadata: {name: nas, namespace: shop}
spec:
  ports: [{name: web, port: 80}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: nas, namespace: shop, labels: {kubernetes.io/service-name: nas}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.7]}]
ports: [{name: web, port: 5000}]
--- # passes: No name in either
apiVersion: v1
kind: Service
metadata: {name: nas, namespace: shop}
spec:
  ports: [{port: 80}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: nas, namespace: shop, labels: {kubernetes.io/service-name: nas}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.7]}]
ports: [{port: 5000}]
