--- # shared
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      serviceAccountName: cart
      containers:
        - name: cart
          image: example.com/cart
          ports: [{name: http, containerPort: 8080}]
--- # shared
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: cart, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leases}
subjects: [{kind: ServiceAccount, name: cart, namespace: shop}]
--- # warning: Only DNS is allowed
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
--- # passes: The API server is allowed
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
    - toEntities: [kube-apiserver]
--- # passes: A service account with no role
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEndpoints:
        - matchLabels: {k8s-app: kube-dns, io.kubernetes.pod.namespace: kube-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      serviceAccountName: other
      containers:
        - name: cart
          image: example.com/cart
          ports: [{name: http, containerPort: 8080}]
