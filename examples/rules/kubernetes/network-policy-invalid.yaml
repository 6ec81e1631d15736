--- # error: One peer has a block and a selector
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress:
    - from:
        - ipBlock: {cidr: 192.0.2.0/24}
          podSelector: {}
--- # passes: They are two peers
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress:
    - from:
        - ipBlock: {cidr: 192.0.2.0/24}
        - podSelector: {}
--- # error: An empty peer
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress: [{from: [{}]}]
--- # error: A type in lower case
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  policyTypes: [ingress]
--- # error: ICMP
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress: [{ports: [{protocol: ICMP}]}]
--- # error: A quoted number is a name
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress: [{ports: [{port: "80"}]}]
--- # error: A range that runs backwards
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress: [{ports: [{port: 90, endPort: 80}]}]
--- # error: An address without a length
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress: [{from: [{ipBlock: {cidr: 192.0.2.1}}]}]
--- # error: An exception outside the block
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {}
  ingress: [{from: [{ipBlock: {cidr: 192.0.2.0/24, except: [10.0.0.0/8]}}]}]
--- # error: A selector with no values
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rules, namespace: shop}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In}]}
