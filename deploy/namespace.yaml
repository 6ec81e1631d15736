apiVersion: v1
kind: Namespace
metadata:
  name: crdgate
  labels:
    pod-security.kubernetes.io/enforce: restricted
