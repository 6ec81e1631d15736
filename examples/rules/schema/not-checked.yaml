--- # warning: A function that crdgate lacks.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec: 1.2.3
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: string, x-kubernetes-validations: [{rule: 'semver(self).major() > 0'}]}

--- # passes: A rule that it can run.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec: 1.2.3
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: string, x-kubernetes-validations: [{rule: "self != ''"}]}
