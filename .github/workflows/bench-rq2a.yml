name: Run RQ2a

on:
  workflow_dispatch:
    inputs:
      projects:
        description: Project ids, with commas between; empty for all
        default: N3
      data:
        description: Tag of the artifact that holds RQ2a's data folder
        required: true
      budget:
        description: Most dollars to spend on each project
        default: "25"

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/...
      - run: speca-bench artifact restore "$DATA" --out data
        env:
          DATA: ${{ inputs.data }}
          GITHUB_TOKEN: ${{ github.token }}
      - shell: bash
        run: |
          speca-bench rq2a prepare --data data --projects "$PROJECTS" |
            xargs -I {} speca run --output-dir {} --runtime anthropic --budget "$BUDGET"
        env:
          PROJECTS: ${{ inputs.projects }}
          BUDGET: ${{ inputs.budget }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - if: ${{ !cancelled() }}
        run: speca-bench rq2a score --data data
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
