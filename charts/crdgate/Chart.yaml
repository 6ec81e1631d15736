apiVersion: v2
name: crdgate
description: Refuses Gateway API, Envoy Gateway and Cilium resources that would not work
type: application
version: 0.1.0
appVersion: 0.1.0
# matchConditions, which let Cilium and a break-glass write past a webhook that is down.
kubeVersion: ">=1.28.0-0"
keywords: [admission, cilium, envoy-gateway, gateway-api]
