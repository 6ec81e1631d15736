--- # warning: A misspelt rule
apiVersion: v1
kind: Service
metadata:
  name: cart
  annotations: {crdgate.dev/ignore: traffic/target-port-mising}
spec: {ports: [{port: 80}]}
--- # passes: A rule and a family
apiVersion: v1
kind: Service
metadata:
  name: cart
  annotations: {crdgate.dev/ignore: "traffic/target-port-missing, cilium"}
spec: {ports: [{port: 80}]}
