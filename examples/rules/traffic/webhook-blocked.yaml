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
          ports: [{containerPort: 9443}]
--- # shared
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: cart}
webhooks:
  - name: cart.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: cart-webhook, namespace: shop}}
--- # warning: Only the namespace itself is allowed
apiVersion: v1
kind: Service
metadata: {name: cart-webhook, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEndpoints: [{}]
--- # passes: The API server is allowed
apiVersion: v1
kind: Service
metadata: {name: cart-webhook, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEntities: [kube-apiserver]
--- # passes: The nodes are allowed
apiVersion: v1
kind: Service
metadata: {name: cart-webhook, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEntities: [remote-node]
--- # passes: A tunnel's agent may be allowed
apiVersion: v1
kind: Service
metadata: {name: cart-webhook, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchLabels: {app: cart}}
  ingress:
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}}]
--- # passes: No webhook names this port
apiVersion: v1
kind: Service
metadata: {name: cart-webhook, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, targetPort: 9443}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEndpoints: [{}]
--- # passes [partial]: Another policy may allow it
apiVersion: v1
kind: Service
metadata: {name: cart-webhook, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEndpoints: [{}]
--- # warning: An aggregated API
apiVersion: v1
kind: Service
metadata: {name: cart-operator, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  ingress:
    - fromEndpoints: [{}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.cart.example.com}
spec:
  group: cart.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {name: cart-operator, namespace: shop}
