--- # warning [audit]: The usual fault.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  versions: [{name: v1beta1, storage: false}, {name: v1, storage: true}]
status:
  storedVersions: [v1beta1, v1]

--- # passes [audit]: The same, corrected.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  versions: [{name: v1beta1, storage: false}, {name: v1, storage: true}]
status:
  storedVersions: [v1]
