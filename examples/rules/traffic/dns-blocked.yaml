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
--- # warning: A first egress policy
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints: [{matchLabels: {app: db}}]
--- # passes: It allows DNS too
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints: [{matchLabels: {app: db}}]
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts: [{ports: [{port: "53", protocol: ANY}]}]
--- # warning: DNS over TCP alone
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints: [{matchLabels: {app: db}}]
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts: [{ports: [{port: "53", protocol: TCP}]}]
--- # warning: A default deny for a namespace
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: deny, namespace: shop}
spec:
  podSelector: {}
  policyTypes: [Egress]
--- # passes: Another policy allows DNS
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints: [{matchLabels: {app: db}}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: dns, namespace: shop}
spec:
  endpointSelector: {}
  egress:
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts: [{ports: [{port: "53", protocol: UDP}]}]
--- # passes: A resolver outside the cluster
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints: [{matchLabels: {app: db}}]
    - toCIDR: [192.0.2.53/32]
      toPorts: [{ports: [{port: "53", protocol: UDP}]}]
--- # passes: One pod that only dials addresses
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toCIDR: [192.0.2.0/24]
--- # passes [partial]: Another policy may allow it
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints: [{matchLabels: {app: db}}]
--- # passes: The DNS servers themselves
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: kube-system}
spec:
  endpointSelector: {matchLabels: {k8s-app: kube-dns}}
  egress:
    - toEntities: [world]
--- # warning: A local redirect sends DNS to other pods
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts: [{ports: [{port: "53", protocol: ANY}]}]
---
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: dns, namespace: kube-system}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: kube-dns, namespace: kube-system}
  redirectBackend:
    localEndpointSelector: {matchLabels: {k8s-app: node-local-dns}}
    toPorts: [{port: "53", name: dns, protocol: UDP}]
---
apiVersion: v1
kind: Service
metadata: {name: kube-dns, namespace: kube-system}
spec:
  selector: {k8s-app: kube-dns}
  ports: [{port: 53, protocol: UDP}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-local-dns, namespace: kube-system}
spec:
  selector: {matchLabels: {k8s-app: node-local-dns}}
  template:
    metadata: {labels: {k8s-app: node-local-dns}}
    spec:
      containers:
        - name: node-local-dns
          image: example.com/node-local-dns
--- # passes: Those pods are allowed
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints:
        - matchLabels: {k8s-app: node-local-dns, io.kubernetes.pod.namespace: kube-system}
      toPorts: [{ports: [{port: "53", protocol: ANY}]}]
---
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: dns, namespace: kube-system}
spec:
  redirectFrontend:
    serviceMatcher: {serviceName: kube-dns, namespace: kube-system}
  redirectBackend:
    localEndpointSelector: {matchLabels: {k8s-app: node-local-dns}}
    toPorts: [{port: "53", name: dns, protocol: UDP}]
---
apiVersion: v1
kind: Service
metadata: {name: kube-dns, namespace: kube-system}
spec:
  selector: {k8s-app: kube-dns}
  ports: [{port: 53, protocol: UDP}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-local-dns, namespace: kube-system}
spec:
  selector: {matchLabels: {k8s-app: node-local-dns}}
  template:
    metadata: {labels: {k8s-app: node-local-dns}}
    spec:
      containers:
        - name: node-local-dns
          image: example.com/node-local-dns
