#!/usr/bin/env bash
# GitHub gives no secrets to a pull request from a fork. A step cannot mark its
# job as skipped, and one that exits 0 shows as passed, so this one exits 4.
set -euo pipefail
[ "$HAS_KEY" != true ] || exit 0

message="No API key was given, as in a pull request from a fork. Nothing was audited."
echo "result=skipped" >>"$GITHUB_OUTPUT"
printf '## speca: skipped\n\n%s\n' "$message" >>"$GITHUB_STEP_SUMMARY"
echo "::warning title=speca was skipped::$message"
exit 4
