--- # shared
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: public}
spec:
  blocks: [{cidr: 198.51.100.0/24}]
--- # warning: The L2 policy selects other Services
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec:
  loadBalancerIPs: true
  serviceSelector: {matchLabels: {exposure: public}}
--- # passes: The L2 policy selects it
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, labels: {exposure: public}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec:
  loadBalancerIPs: true
  serviceSelector: {matchLabels: {exposure: public}}
--- # warning: The L2 policy is for external IPs alone
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, labels: {exposure: public}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec:
  externalIPs: true
--- # passes: BGP advertises it
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, labels: {exposure: public}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: rack}
spec:
  bgpInstances:
    - name: rack
      localASN: 64512
      peers: [{name: tor, peerASN: 64513, peerAddress: 192.0.2.1, peerConfigRef: {name: tor}}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: tor}
spec:
  families: [{afi: ipv4, safi: unicast, advertisements: {matchLabels: {peer: tor}}}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: services, labels: {peer: tor}}
spec:
  advertisements:
    - advertisementType: Service
      service: {addresses: [LoadBalancerIP]}
      selector: {matchLabels: {exposure: public}}
--- # warning: No peer config sends the advertisement
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop, labels: {exposure: public}}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPClusterConfig
metadata: {name: rack}
spec:
  bgpInstances:
    - name: rack
      localASN: 64512
      peers: [{name: tor, peerASN: 64513, peerAddress: 192.0.2.1, peerConfigRef: {name: tor}}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPPeerConfig
metadata: {name: tor}
spec:
  families: [{afi: ipv4, safi: unicast, advertisements: {matchLabels: {peer: tor}}}]
---
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: services, labels: {peer: spine}}
spec:
  advertisements:
    - advertisementType: Service
      service: {addresses: [LoadBalancerIP]}
      selector: {matchLabels: {exposure: public}}
--- # passes: The cluster announces nothing itself
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  type: LoadBalancer
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080}]
