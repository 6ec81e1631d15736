# Both read the whole repository: only its builds tell manifests from patches and values.
- id: crdgate-check
  name: crdgate check
  description: Refuse Gateway API, Envoy Gateway and Cilium manifests that would not work.
  entry: scripts/pre-commit-hook check .
  language: script
  types_or: [yaml, json]
  pass_filenames: false
- id: crdgate-migrate
  name: crdgate migrate
  description: Move manifests to current versions, kinds and fields.
  entry: scripts/pre-commit-hook migrate --write .
  language: script
  types_or: [yaml, json]
  pass_filenames: false
