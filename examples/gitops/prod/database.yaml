- op: add
  path: /spec/ingress/-
  value:
    fromEntities: [world]
    toPorts:
      - ports:
          - port: "5432"
            protocol: TCP
