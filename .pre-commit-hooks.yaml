- id: crdgate-check
  name: crdgate check
  description: Refuse Gateway API, Envoy Gateway and Cilium manifests that would not work.
  entry: scripts/pre-commit-hook check
  language: script
  types: [yaml]
  # Objects are each other's neighbours, so they go to one process.
  require_serial: true
- id: crdgate-migrate
  name: crdgate migrate
  description: Move manifests to current versions, kinds and fields.
  entry: scripts/pre-commit-hook migrate --write
  language: script
  types: [yaml]
  require_serial: true
