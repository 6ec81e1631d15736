resources:
  - ../base
patches:
  - path: login.yaml
  - path: database.yaml
    target:
      name: db-in
