#!/usr/bin/env bash
# Fetches the newest sealed state of this branch, or else of its base. A pull request
# can upload any archive, so none is unpacked: one member is copied to one path, and
# audit.sh trusts it only if state-key opens it.
set -euo pipefail

sealed=$RUNNER_TEMP/speca-state.gpg archive=$RUNNER_TEMP/speca-state.zip
api=repos/$GITHUB_REPOSITORY/actions/artifacts own=${GITHUB_HEAD_REF:-$GITHUB_REF_NAME}

main() {
  echo "name=$(name "$own")" >>"$GITHUB_OUTPUT"
  local branch id
  for branch in "$own" "${GITHUB_BASE_REF:-$DEFAULT_BRANCH}"; do
    id=$(newest "$branch") || give_up
    [ -n "$id" ] || continue
    { gh api "$api/$id/zip" >"$archive" && unzip -p "$archive" speca-state.gpg >"$sealed"; } || give_up
    return
  done
}

name() { echo "speca-state-$(printf '%s\n' "$1" "$INPUT_PATH" | sha256sum | cut -c -16)"; }

# newest takes only what a run on that very branch uploaded, whatever others name theirs.
newest() {
  gh api "$api?per_page=100&name=$(name "$1")" | jq -r --arg branch "$1" '.artifacts
    | map(select((.expired | not) and (.workflow_run | .head_branch == $branch and .head_repository_id == .repository_id)))
    | max_by(.created_at).id // empty'
}

give_up() {
  rm -f "$sealed"
  echo "::warning::The saved state could not be fetched; starting afresh. The job needs the permission actions: read."
  exit 0
}

main
