--- # error: An egress policy without a spec.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:

--- # passes: With a spec.
apiVersion: cilium.io/v2
kind: CiliumEgressGatewayPolicy
metadata: {name: to-bank}
spec:
  selectors: [{podSelector: {}}]
  destinationCIDRs: [172.20.0.0/16]
  egressGateway:
    nodeSelector: {matchLabels: {role: gateway}}

--- # error: A redirect without one.
apiVersion: cilium.io/v2
kind: CiliumLocalRedirectPolicy
metadata: {name: main, namespace: shop}
