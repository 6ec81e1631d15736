--- # warning: Pod IP pools without a selector.
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: public}
spec:
  advertisements: [{advertisementType: CiliumPodIPPool}]

--- # passes: An empty selector picks all.
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: public}
spec:
  advertisements: [{advertisementType: CiliumPodIPPool, selector: {}}]

--- # warning: Services without a selector.
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: main}
spec:
  advertisements: [{advertisementType: Service, service: {addresses: [LoadBalancerIP]}}]

--- # passes: Pod CIDRs take no selector.
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: main}
spec:
  advertisements: [{advertisementType: PodCIDR}]
