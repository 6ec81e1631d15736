--- # shared
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 198.51.100.0/24}]
--- # shared
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop, annotations: {lbipam.cilium.io/ips: 198.51.100.7}}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
--- # warning: The same address
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, annotations: {lbipam.cilium.io/ips: 198.51.100.7}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
--- # passes: A free address
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, annotations: {lbipam.cilium.io/ips: 198.51.100.8}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
--- # passes: Both have a sharing key
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 443}]
--- # passes: A loopback address is a placeholder
apiVersion: v1
kind: Service
metadata: {name: second, namespace: shop}
spec:
  selector: {app: second}
  ports: [{name: web, port: 80, targetPort: 8080}]
  type: LoadBalancer
  loadBalancerIP: 127.0.0.1
---
apiVersion: v1
kind: Service
metadata: {name: first, namespace: shop}
spec:
  selector: {app: first}
  ports: [{name: web, port: 80, targetPort: 8080}]
  type: LoadBalancer
  loadBalancerIP: 127.0.0.1
--- # warning: The sharing keys differ
apiVersion: v1
kind: Service
metadata:
  name: one
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 192.0.2.5, lbipam.cilium.io/sharing-key: one}
spec: {type: LoadBalancer, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata:
  name: two
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 192.0.2.5, lbipam.cilium.io/sharing-key: two}
spec: {type: LoadBalancer, ports: [{port: 81}]}
--- # warning: They share a key, and a port
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80}]
--- # warning: They share a key across namespaces
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: lab
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 81}]
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80}]
--- # warning: Local traffic to different pods
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app: cart}
  ports: [{port: 81}]
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations: {lbipam.cilium.io/ips: 198.51.100.7, lbipam.cilium.io/sharing-key: shop}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app: web}
  ports: [{port: 80}]
