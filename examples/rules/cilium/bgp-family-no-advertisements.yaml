--- # warning: A family without a selector.
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  families: [{afi: ipv6, safi: unicast}]

--- # passes: An empty selector picks all.
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  families: [{afi: ipv6, safi: unicast, advertisements: {}}]
