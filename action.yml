name: speca
description: Audit a repository, or what a pull request changes, against its specification.
branding:
  icon: shield
  color: blue

inputs:
  spec:
    description: Specification sources, one a line. Paths are read from the base branch.
    required: true
  api-key:
    description: The model provider's key. Without one the audit is skipped, and the step does not pass.
    required: true
  runtime:
    description: anthropic, openai, gemini or api.
    default: anthropic
  path:
    description: The directory to audit, from the root of the checkout.
    default: .
  fail-on:
    description: Fail on a finding of this severity or worse. Empty fails only an unfinished audit.
    default: high
  budget:
    description: The most dollars that one run may spend.
    default: "10"
  scope-file:
    description: The scope, if any, read from the base branch.
    default: .speca/BUG_BOUNTY_SCOPE.json
  triage-file:
    description: The triage decisions, if any, read from the base branch.
    default: .speca/TRIAGE.json
  state-key:
    description: A long random passphrase. With it, answers are kept between runs, in an encrypted artifact.
    default: ""
  args:
    description: Further arguments for `speca audit`, one a line.
    default: ""

outputs:
  result:
    description: passed, findings, incomplete, skipped or error.
    value: ${{ steps.key.outputs.result || steps.audit.outputs.result || 'error' }}
  complete:
    description: true if nothing was left unchecked, whatever was found.
    value: ${{ steps.audit.outputs.complete }}
  reports:
    description: A directory on the runner with report.sarif, report.html and audit.log. They disclose findings.
    value: ${{ steps.audit.outputs.reports }}

runs:
  using: composite
  steps:
    - id: key
      shell: bash
      env:
        HAS_KEY: ${{ inputs.api-key != '' }}
      run: '"$GITHUB_ACTION_PATH/action/require-key.sh"'

    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false # a pull request can write to its own build cache

    - name: Build speca
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/speca-bin/speca" ./cmd/speca

    # Not actions/cache, which unpacks over any path an archive that a pull request can write.
    - id: state
      if: inputs.state-key != ''
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        INPUT_PATH: ${{ inputs.path }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: '"$GITHUB_ACTION_PATH/action/fetch-state.sh"'

    - id: audit
      shell: bash
      env:
        INPUT_SPEC: ${{ inputs.spec }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_RUNTIME: ${{ inputs.runtime }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_SCOPE_FILE: ${{ inputs.scope-file }}
        INPUT_TRIAGE_FILE: ${{ inputs.triage-file }}
        INPUT_STATE_KEY: ${{ inputs.state-key }}
        INPUT_ARGS: ${{ inputs.args }}
        BASE: ${{ github.base_ref && format('refs/remotes/origin/{0}', github.base_ref) || github.event.merge_group.base_sha }}
      run: PATH="$RUNNER_TEMP/speca-bin:$PATH" "$GITHUB_ACTION_PATH/action/audit.sh"

    - if: always() && steps.audit.outputs.sealed == 'true'
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.state.outputs.name }}
        path: ${{ runner.temp }}/speca-state.gpg
        overwrite: true
        retention-days: 14
