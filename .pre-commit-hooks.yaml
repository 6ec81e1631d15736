- id: crdgate-check
  name: crdgate check
  description: Refuse Gateway API, Envoy Gateway and Cilium manifests that would not work.
  entry: crdgate check
  language: rust
  types: [yaml]
  # Objects are each other's neighbours, so they go to one process.
  require_serial: true
- id: crdgate-migrate
  name: crdgate migrate
  description: Move manifests to current versions, kinds and fields.
  entry: crdgate migrate --write
  language: rust
  types: [yaml]
  require_serial: true
