name: crdgate
description: Checks a pull request's Kubernetes network configuration against its base
branding: {icon: shield, color: blue}

inputs:
  path:
    description: The file or folder to check, relative to the repository's root
    default: "."
  base:
    description: >-
      The commit or branch to compare with. By default a pull request's base, and nothing on other
      events. Use none to report every finding.
    default: ""
  args:
    description: More flags for crdgate check, separated by white space
    default: ""
  binary:
    description: A crdgate to run, in place of the one that matches this action's version
    default: ""

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/install"'
      env:
        BINARY: ${{ inputs.binary }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/check"'
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        CHECKED_PATH: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        ARGS: ${{ inputs.args }}
