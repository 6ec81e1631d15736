--- # error: One of two ports has no name
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80}, {name: metrics, port: 9090}]
--- # passes: Both are named
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: http, port: 80}, {name: metrics, port: 9090}]
--- # error: A type in lower case
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  type: loadbalancer
  selector: {app: cart}
  ports: [{port: 80}]
--- # error: A protocol of a higher layer
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, protocol: HTTP}]
--- # error: A port out of range
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80800}]
--- # error: A quoted number is a name
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, targetPort: "8080"}]
--- # error: A port twice
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: http, port: 80}, {name: web, port: 80}]
--- # error: A name twice
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: dns, port: 53}, {name: dns, port: 53, protocol: UDP}]
--- # error: A name in capitals
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: HTTP, port: 80}]
--- # passes: One number for two protocols
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]
--- # passes: A target port of zero is the default
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, targetPort: 0}]
--- # error: A node port that was left behind
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, nodePort: 30080}]
--- # error: A traffic policy that was left behind
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  externalTrafficPolicy: Local
  ports: [{port: 80}]
--- # error: Source ranges that were left behind
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  loadBalancerSourceRanges: [192.0.2.0/24]
  ports: [{port: 80}]
--- # passes: External addresses take a traffic policy
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  externalIPs: [192.0.2.1]
  externalTrafficPolicy: Local
  ports: [{port: 80}]
--- # error: A headless load balancer
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  type: LoadBalancer
  clusterIP: None
  selector: {app: cart}
  ports: [{port: 80}]
--- # error: No ports
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
--- # passes: A headless Service needs none
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  clusterIP: None
  selector: {app: cart}
--- # error: No external name
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  type: ExternalName
--- # passes [patch]: The rest is in the stored object
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  externalTrafficPolicy: Local
