--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  families: [{afi: ipv6, safi: unicast}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  families: [{afi: ipv6, safi: unicast, advertisements: {}}]
