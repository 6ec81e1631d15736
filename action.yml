name: crdgate
description: Says what a pull request breaks and opens in a Kubernetes cluster's network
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
  fail-on:
    description: Kinds of change that fail the step, separated by commas, such as unguarded,opened
    default: ""
  render:
    description: Whether to download the pinned charts, remote bases and CRDs, and keep them in a cache
    default: "true"
  comment:
    description: Whether to keep the report in a comment on the pull request
    default: "true"
  token:
    description: The token that writes the comment
    default: ${{ github.token }}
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
    - if: inputs.render == 'true'
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/.cache/crdgate
        key: crdgate-${{ runner.os }}-${{ github.sha }}
        restore-keys: crdgate-${{ runner.os }}-
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/check"'
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        CHECKED_PATH: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        ARGS: ${{ inputs.args }}
        FAIL_ON: ${{ inputs.fail-on }}
        RENDER: ${{ inputs.render }}
        REPORT: ${{ runner.temp }}/crdgate-report.md
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/comment"'
      env:
        CHECKED_PATH: ${{ inputs.path }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORT: ${{ runner.temp }}/crdgate-report.md
        TOKEN: ${{ inputs.token }}
