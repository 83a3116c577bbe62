name: Publish the data set

on:
  workflow_dispatch:
    inputs:
      domain:
        description: The table's folder; defi is scraped, and any other is built from dataset/DOMAIN*.csv on this branch
        default: defi
        required: true
      dry_run:
        description: Build and check, but upload nothing
        type: boolean
        default: true

permissions:
  contents: read

jobs:
  publish:
    runs-on: ubuntu-latest
    env:
      DOMAIN: ${{ inputs.domain }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/speca-bench
      - uses: actions/cache/restore@v4
        with:
          path: scraped
          key: scraped-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: scraped-
      - if: inputs.domain == 'defi'
        run: speca-bench dataset scrape --dir scraped && speca-bench dataset build scraped/*.csv
        timeout-minutes: 330 # leaves time to save what was scraped
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - if: always() && inputs.domain == 'defi'
        uses: actions/cache/save@v4
        with:
          path: scraped
          key: scraped-${{ github.run_id }}-${{ github.run_attempt }}
      - if: inputs.domain != 'defi'
        run: speca-bench dataset build "dataset/$DOMAIN"*.csv --domain "$DOMAIN"
      - run: speca-bench dataset publish --domain "$DOMAIN" --dry-run="$DRY_RUN"
        env:
          DRY_RUN: ${{ inputs.dry_run }}
          HF_DATASET: ${{ vars.HF_DATASET }}
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
