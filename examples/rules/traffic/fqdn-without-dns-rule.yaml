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
--- # warning: Port 53 is open, with no dns rule
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toFQDNs: [{matchName: api.example.com}]
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts: [{ports: [{port: "53", protocol: ANY}]}]
--- # passes: Lookups go through the proxy
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toFQDNs: [{matchName: api.example.com}]
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts:
        - ports: [{port: "53", protocol: ANY}]
          rules: {dns: [{matchPattern: "*"}]}
--- # passes: Another policy has the dns rule
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toFQDNs: [{matchName: api.example.com}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: dns, namespace: shop}
spec:
  endpointSelector: {}
  egress:
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts:
        - ports: [{port: "53", protocol: ANY}]
          rules: {dns: [{matchPattern: "*"}]}
--- # passes [partial]: Another policy may have it
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toFQDNs: [{matchName: api.example.com}]
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
