resources:
  - gateway.yaml
  - cart.yaml
  - login.yaml
  - database.yaml
  - policies.yaml
