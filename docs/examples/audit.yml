# Audits what each pull request changes, and the whole of main after a merge.
# Replace OWNER/speca@REF with the repository and commit that you take speca from.
name: speca

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  audit:
    # Forks and Dependabot get no secrets: show the job as skipped.
    if: >-
      github.event_name == 'push' ||
      (github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]')
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: speca
        uses: OWNER/speca@REF
        with:
          spec: docs/protocol.md
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          state-key: ${{ secrets.SPECA_STATE_KEY }}
      # Not from a pull request, whose annotations any reader sees. Not from an
      # unfinished audit, which would close the alerts that it did not reach.
      - if: ${{ !cancelled() && github.event_name == 'push' && steps.speca.outputs.complete == 'true' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.speca.outputs.reports }}/report.sarif
