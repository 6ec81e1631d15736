--- # error: A misspelt field.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge, lables: {tier: edge}}
spec:
  blocks: [{cidr: 192.0.2.0/24}]

--- # passes: Without it.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  blocks: [{cidr: 192.0.2.0/24}]

--- # shared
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
          spec:
            type: object
            properties:
              colour: {type: string}
              parts: {type: array, items: {type: object, properties: {weight: {type: integer}}}}

--- # error: A field one level too deep.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec: {parts: [{colour: red}]}

--- # error: The level above has that field already.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec: {colour: red, parts: [{colour: red}]}

--- # error: A field one level too high.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec: {weight: 1}

--- # error: Fields beside metadata and spec.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
labels: {tier: edge}
colour: red

--- # error: The spec is inside metadata.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a, spec: {colour: red}}

--- # warning: The stored object has the field, so the schema is out of date.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec: {shape: round}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec: {shape: square}
