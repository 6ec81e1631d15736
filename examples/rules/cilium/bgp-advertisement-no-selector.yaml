--- # warning: The usual fault.
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: public}
spec:
  advertisements: [{advertisementType: CiliumPodIPPool}]

--- # passes: The same, corrected.
apiVersion: cilium.io/v2
kind: CiliumBGPAdvertisement
metadata: {name: public}
spec:
  advertisements: [{advertisementType: CiliumPodIPPool, selector: {}}]
