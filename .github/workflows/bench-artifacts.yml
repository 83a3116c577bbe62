name: Publish benchmark artifacts

on:
  workflow_dispatch:
    inputs:
      subdir:
        description: Folder below results/, such as rq2a
        required: true
      run_id:
        description: The RQ2a run to take results/ from; empty for this branch's
      suffix:
        description: End of the release's tag

permissions:
  contents: write
  actions: read

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - if: inputs.run_id != ''
        uses: actions/download-artifact@v5
        with:
          name: results
          path: results
          run-id: ${{ inputs.run_id }}
          github-token: ${{ github.token }}
      - run: go install ./cmd/speca-bench
      - run: |
          manifest=$(speca-bench artifact pack "results/$SUBDIR" --suffix "$SUFFIX")
          speca-bench artifact publish "$manifest"
        env:
          SUBDIR: ${{ inputs.subdir }}
          SUFFIX: ${{ inputs.suffix }}
          GITHUB_TOKEN: ${{ github.token }}
