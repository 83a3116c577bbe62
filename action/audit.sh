#!/usr/bin/env bash
# The Action's audit. The checkout is only ever the target: all that configures
# the audit comes from $BASE, which is empty outside a pull request. The log and
# the summary may be public, so they get counts, never findings.
set -euo pipefail

work=$RUNNER_TEMP/speca
state=$work/state trusted=$work/trusted reports=$work/reports
sealed=$RUNNER_TEMP/speca-state.gpg
export SPECA_OUTPUT_DIR=$state/outputs XDG_CACHE_HOME=$work/cache SPECA_TRIAGE_FILE=$trusted/$INPUT_TRIAGE_FILE

main() {
  rm -rf "$work"
  mkdir -p "$SPECA_OUTPUT_DIR" "$trusted" "$reports"
  export_base
  unseal
  local status=0
  audit >"$reports/audit.log" 2>&1 || status=$?
  seal
  conclude "$status"
}

# export_base writes out the base branch, and leaves the checkout and its index alone.
export_base() {
  if ! GIT_INDEX_FILE=$work/index git -C "$GITHUB_WORKSPACE" read-tree "${BASE:-HEAD}"; then
    echo "::error::The base branch is not in the checkout. Give actions/checkout fetch-depth: 0."
    exit 1
  fi
  GIT_INDEX_FILE=$work/index git -C "$GITHUB_WORKSPACE" checkout-index --all --prefix="$trusted/"
}

# Others can download an artifact, and a pull request can upload one, so the state is encrypted:
# without the key it can be neither read nor forged.
crypt() { gpg --homedir "$work" --batch --quiet --yes --no-symkey-cache --pinentry-mode loopback --passphrase-fd 3 "$@" 3<<<"$INPUT_STATE_KEY"; }

unseal() {
  [ -n "$INPUT_STATE_KEY" ] && [ -f "$sealed" ] || return 0
  # gpg --decrypt also succeeds on a message that was never encrypted.
  if crypt --status-file "$work/status" --output "$work/state.tar" --decrypt "$sealed" 2>/dev/null &&
    grep -q '^\[GNUPG:\] DECRYPTION_OKAY' "$work/status"; then
    tar -xf "$work/state.tar" -C "$state"
  else
    echo "::warning::The saved state does not fit state-key; starting afresh."
  fi
}

seal() {
  [ -n "$INPUT_STATE_KEY" ] || return 0
  tar -cf - -C "$state" . | crypt --symmetric --cipher-algo AES256 --output "$sealed"
  echo "sealed=true" >>"$GITHUB_OUTPUT"
}

audit() (
  cd "$trusted" # so that relative paths name the base branch's files
  local line variable args=(--runtime "$INPUT_RUNTIME" --budget "$INPUT_BUDGET" --fail-on "$INPUT_FAIL_ON" --since "$BASE" --no-tui)
  while read -r line; do [ -z "$line" ] || args+=(--spec "$line"); done <<<"$INPUT_SPEC"
  while read -r line; do [ -z "$line" ] || args+=("$line"); done <<<"$INPUT_ARGS"
  rm -f "$SPECA_OUTPUT_DIR/BUG_BOUNTY_SCOPE.json"
  [ ! -f "$INPUT_SCOPE_FILE" ] || cp "$INPUT_SCOPE_FILE" "$SPECA_OUTPUT_DIR/BUG_BOUNTY_SCOPE.json"
  case $INPUT_RUNTIME in
    api) variable=API_RUNNER_API_KEY ;;
    *) variable=$(tr '[:lower:]' '[:upper:]' <<<"$INPUT_RUNTIME")_API_KEY ;;
  esac
  export "$variable=$INPUT_API_KEY"
  speca audit "$GITHUB_WORKSPACE/$INPUT_PATH" "${args[@]}"
)

conclude() {
  local result
  case $1 in
    0) result=passed ;;
    3) result=findings ;;
    4 | 64 | 65) result=incomplete ;;
    *) result=error ;;
  esac
  [ "$result" = error ] || write_reports
  printf 'result=%s\nreports=%s\n' "$result" "$reports" >>"$GITHUB_OUTPUT"
  {
    printf '## speca: %s\n\n' "$result"
    [ "$result" = error ] || speca report --counts 2>>"$reports/audit.log"
  } | tee -a "$GITHUB_STEP_SUMMARY"
  [ "$result" = passed ] || explain "$1"
  exit "$1"
}

# explain repeats speca's last message only for a mistake met before any code was
# judged, since a later one can quote a finding. No text may pass for a workflow command.
explain() {
  if [ "$1" -le 2 ] && ! grep -qE '^\[0[34] |"phase":"0[34]"' "$reports/audit.log"; then
    awk '/^speca: /{ last = $0 } END { gsub(/##\[/, "# #[", last); print last }' "$reports/audit.log"
    return
  fi
  case $1 in
    64) echo "The budget was reached." ;;
    65) echo "The model's calls kept failing." ;;
  esac
  echo "speca exited $1. The rest is in audit.log, in the directory that the output 'reports' names."
}

write_reports() {
  speca status --json 2>>"$reports/audit.log" | jq -r '"complete=\(.complete)"' >>"$GITHUB_OUTPUT"
  speca report -o "$reports/report.html" 2>>"$reports/audit.log"
  # upload-sarif makes its own fingerprints, and logs the file and line of any that differs.
  speca report --format sarif 2>>"$reports/audit.log" | jq 'del(.runs[].results[].partialFingerprints)' >"$reports/report.sarif"
}

main
