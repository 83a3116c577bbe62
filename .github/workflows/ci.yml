name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - name: Let Chromium set up its sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  action-without-a-key:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: speca
        uses: ./
        continue-on-error: true
        with:
          spec: README.md
          api-key: ""
      - env:
          OUTCOME: ${{ steps.speca.outcome }} ${{ steps.speca.outputs.result }}
        run: test "$OUTCOME" = "failure skipped"
