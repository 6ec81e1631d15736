--- # error: An exception beside its CIDR.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toCIDRSet: [{cidr: 10.8.0.0/16, except: [10.9.1.0/24]}]

--- # passes: One inside it.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egress:
  - toCIDRSet: [{cidr: 10.8.0.0/16, except: [10.8.1.0/24]}]

--- # passes: Host bits do not count.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromCIDRSet: [{cidr: 10.0.0.9/24, except: [10.0.0.0/24]}]}]

--- # error: The other family.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromCIDRSet: [{cidr: '::/0', except: [10.0.0.0/24]}]}]

--- # passes: A group has no CIDR to compare with.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  ingress: [{fromCIDRSet: [{cidrGroupSelector: {}, except: [10.0.0.0/24]}]}]

--- # error: A wider exception.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toCIDRSet: [{cidr: 10.0.0.0/9, except: [10.0.0.0/8]}]}]

--- # warning: That passed before 1.20.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: main, namespace: shop}
spec:
  endpointSelector: {}
  egress: [{toCIDRSet: [{cidr: 10.0.0.0/9, except: [10.0.0.0/8]}]}]
--- # configuration
versions: {cilium: "1.19"}
