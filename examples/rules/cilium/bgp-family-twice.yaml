--- # warning: One entry for each advertisement
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  families:
    - {afi: ipv4, safi: unicast, advertisements: {matchLabels: {send: services}}}
    - {afi: ipv4, safi: unicast, advertisements: {matchLabels: {send: pods}}}
--- # passes: Two families
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  families:
    - {afi: ipv4, safi: unicast, advertisements: {matchLabels: {send: services}}}
    - {afi: ipv6, safi: unicast, advertisements: {matchLabels: {send: pods}}}
--- # passes: The same entry twice loses nothing
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: uplink}
spec:
  families:
    - {afi: ipv4, safi: unicast, advertisements: {matchLabels: {send: pods}}}
    - {afi: ipv4, safi: unicast, advertisements: {matchLabels: {send: pods}}}
