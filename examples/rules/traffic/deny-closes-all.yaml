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
--- # warning: One network is denied
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: no-lab, namespace: shop}
spec:
  endpointSelector: {}
  egressDeny:
    - toCIDR: [192.0.2.0/24]
--- # passes: Default deny is turned off
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: no-lab, namespace: shop}
spec:
  endpointSelector: {}
  enableDefaultDeny: {egress: false}
  egressDeny:
    - toCIDR: [192.0.2.0/24]
--- # passes: Another policy allows the rest
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: no-lab, namespace: shop}
spec:
  endpointSelector: {}
  egressDeny:
    - toCIDR: [192.0.2.0/24]
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: cart-out, namespace: shop}
spec:
  endpointSelector: {matchLabels: {app: cart}}
  egress:
    - toEntities: [all]
--- # passes: Everything is denied on purpose
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: shut, namespace: shop}
spec:
  endpointSelector: {}
  egressDeny: [{toEntities: [all]}]
