name: kratchet
description: Check Kubernetes manifests as the API server would, as creates and as updates
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders to check, split and quoted as in a shell. Without any, kratchet.toml names them.
    default: ""
  base:
    description: The git ref of what the cluster holds. It needs a checkout with fetch-depth 0.
    default: ""
  kubernetes-version:
    description: The release to judge for, or several with commas.
    default: ""
  args:
    description: Further arguments of `kratchet check`, split and quoted as in a shell. Nothing is expanded.
    default: ""
  output:
    description: The format, one of github, human, jsonl, sarif, junit and markdown.
    default: github
  output-file:
    description: A file that takes the output in place of the log.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    - name: Install kratchet
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/integrations/action-install"'
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_KUBERNETES_VERSION: ${{ inputs.kubernetes-version }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_OUTPUT_FILE: ${{ inputs.output-file }}
      run: '"$GITHUB_ACTION_PATH/integrations/action-check"'
