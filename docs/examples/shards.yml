# Spreads one large audit over four machines. Replace OWNER/speca and REF with the
# repository and commit that you take speca from.
name: speca in shards

on: workflow_dispatch

permissions:
  contents: read

env:
  SPECA_OUTPUT_DIR: ${{ github.workspace }}/outputs
  SPECA_TRIAGE_FILE: target/.speca/TRIAGE.json

jobs:
  plan:
    # The artifacts hold findings, and anyone who can read the repository can download them.
    if: github.event.repository.private
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: { path: target, persist-credentials: false }
      - uses: actions/checkout@v6
        with: { repository: OWNER/speca, ref: REF, path: source, persist-credentials: false }
      - uses: actions/setup-go@v6
        with: { go-version-file: source/go.mod, cache-dependency-path: source/go.sum }
      - run: go build -C source -o ../speca ./cmd/speca
      - run: ./speca init --non-interactive --target-repo target --spec target/docs/protocol.md
      - run: ./speca run --target 02c --budget 20
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: plan
          path: |
            speca
            outputs

  shard:
    needs: plan
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with: { path: target, persist-credentials: false }
      - uses: actions/download-artifact@v8
        with: { name: plan }
      # The budget is the whole audit's: each shard takes its share.
      - run: chmod +x speca && ./speca run --shard "$SHARD" --budget 100
        env:
          SHARD: ${{ matrix.index }}/${{ strategy.job-total }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.index }}
          path: outputs

  merge:
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: { path: target, persist-credentials: false }
      - uses: actions/download-artifact@v8
        with: { name: plan }
      - uses: actions/download-artifact@v8
        with: { pattern: shard-*, path: shards }
      - run: for shard in shards/*/; do cp -R "$shard". outputs; done
      # This does what a shard left open, if anything, and gives the verdict.
      - run: chmod +x speca && ./speca run --budget 10 --fail-on high
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - if: ${{ !cancelled() }}
        run: |
          ./speca report --counts >>"$GITHUB_STEP_SUMMARY"
          ./speca report -o report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: report.html
