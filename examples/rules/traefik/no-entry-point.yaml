--- # shared
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}

--- # warning: The port of Traefik's Service.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: web, port: 80, protocol: HTTP}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: system}
spec:
  selector: {matchLabels: {app: traefik}}
  template:
    metadata: {labels: {app: traefik}}
    spec:
      containers:
      - name: main
        image: traefik:v3.7.1
        args:
        - --providers.kubernetesgateway
        - --entryPoints.web.address=:8000/tcp

--- # passes: The port in its container.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: web, port: 8000, protocol: HTTP}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: system}
spec:
  selector: {matchLabels: {app: traefik}}
  template:
    metadata: {labels: {app: traefik}}
    spec:
      containers:
      - name: main
        image: traefik:v3.7.1
        args:
        - --providers.kubernetesgateway
        - --entryPoints.web.address=:8000/tcp

--- # passes: Its entry points are in a file.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: web, port: 80, protocol: HTTP}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: system}
spec:
  selector: {matchLabels: {app: traefik}}
  template:
    metadata: {labels: {app: traefik}}
    spec:
      containers:
      - name: main
        image: traefik:v3.7.1
        args:
        - --providers.kubernetesgateway
        - --entryPoints.web.address=:8000/tcp
        - --configFile=/config/traefik.yaml

--- # passes: One address is filled in later.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: web, port: 80, protocol: HTTP}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: system}
spec:
  selector: {matchLabels: {app: traefik}}
  template:
    metadata: {labels: {app: traefik}}
    spec:
      containers:
      - name: main
        image: traefik:v3.7.1
        args:
        - --providers.kubernetesgateway
        - --entryPoints.web.address=:8000/tcp
        - --entryPoints.other.address=:$(PORT)

--- # warning: Entry points from crdgate's configuration.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: web, port: 80, protocol: HTTP}
--- # configuration
switches: {traefik: {entrypoints.web.address: ":8000"}}
