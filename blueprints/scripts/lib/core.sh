# --- Messages, prompts and the life of a run ---

step() { printf '\n==> %s\n' "$*"; }
note() { printf '    %s\n' "$*"; }
warn() { printf 'Warning: %s\n' "$*" >&2; }
indent() { sed 's/^/    /'; }

# die MESSAGE [WAY-OUT...] ends the run. It signals the main shell, because
# exit alone would end only a pipeline or a command substitution, and it writes
# to descriptor 4, the run's standard error, because a probe's own is captured.
die() {
  printf '\nError: %s\n' "$1" >&4
  shift
  [ $# -eq 0 ] || printf '  %s\n' "$@" >&4
  : >"$WORK/reported"
  kill -USR1 $$
  exit 1
}

bad_usage() {
  printf 'Error: %s\nRun %s --help for the flags.\n' "$1" "$0" >&2
  exit 2
}

# start_run makes the private directory that holds plans, tokens and the
# kubeconfig until the script ends.
start_run() {
  WORK=$(mktemp -d "${TMPDIR:-/tmp}/eksgen.XXXXXX")
  exec 4>&2
  trap 'end_run $?' EXIT
  trap 'end_run 1' USR1
  trap 'end_run 129' HUP
  trap 'end_run 130' INT
  trap 'end_run 143' TERM
  export AWS_PAGER='' AWS_CLI_AUTO_PROMPT=off TF_IN_AUTOMATION=1 TF_WORKSPACE=default
  case $POLL_SECONDS in *[!0-9.]*) die "EKSGEN_POLL_SECONDS must be a number, not $POLL_SECONDS." ;; esac
  need_whole_numbers EKSGEN_GATE_SECONDS EKSGEN_DNS_SECONDS EKSGEN_CREDENTIAL_MINUTES
}

end_run() {
  set +e
  trap - EXIT
  trap '' USR1 HUP INT TERM PIPE
  if [ "$1" -ne 0 ]; then
    if [ -s "$WORK/failure.log" ] && have_eksgen; then
      printf '\n' >&2
      "$EKSGEN" explain <"$WORK/failure.log" >&2
    fi
    [ -e "$WORK/reported" ] || printf '\nError: stopped before the end. It is safe to run this again.\n' >&2
  fi
  rm -rf "$WORK"
  exit "$1"
}

have_eksgen() { [ -n "$EKSGEN" ] && command -v "$EKSGEN" >/dev/null; }

need_whole_numbers() {
  local name
  for name; do
    case ${!name:-0} in *[!0-9]*) die "$name must be a whole number, not ${!name}." ;; esac
  done
}

need_tools() {
  local tool missing=''
  for tool; do
    command -v "$tool" >/dev/null || missing="$missing $tool"
  done
  [ -z "$missing" ] || die "Not on the PATH:$missing." "Install what is missing and run this again."
}

# ask PROMPT sets ANSWER.
ask() {
  printf '\n%s ' "$1"
  ANSWER=''
  read -r ANSWER || [ -n "$ANSWER" ] || die "There is no one to answer." "Run this in a terminal, or pass --yes."
}

confirm() {
  [ "$YES" = false ] || return 0
  ask "$1 Type yes to go ahead:"
  [ "$ANSWER" = yes ] || die "Cancelled."
}

# is_one_of WORD [CANDIDATE...]
is_one_of() {
  local word=$1 candidate
  shift
  for candidate; do
    [ "$candidate" != "$word" ] || return 0
  done
  return 1
}

# query FILTER [JQ-ARGUMENT...] is jq -r with the shared definitions.
query() {
  local filter=$1
  shift
  jq -r "$(jq_definitions) $filter" "$@"
}

# keep_for SECONDS NAME and still_fresh NAME time a cached file. The time is on
# disk so that subshells share it.
keep_for() { echo $((SECONDS + $1)) >"$WORK/$2.until"; }
still_fresh() { [ -f "$WORK/$1.until" ] && [ "$SECONDS" -lt "$(cat "$WORK/$1.until")" ]; }

# wait_until WHAT SECONDS PROBE DIAGNOSIS [ARGUMENT...] polls PROBE, which prints
# what it sees and succeeds once the wait is over. Both get the arguments.
wait_until() {
  local what=$1 limit=${EKSGEN_GATE_SECONDS:-$2} probe=$3 diagnosis=$4 started=$SECONDS seen last=''
  shift 4
  step "Waiting for $what (up to ${limit}s)"
  until seen=$("$probe" "$@" 2>&1); do
    [ "$seen" = "$last" ] || printf '%s\n' "$seen" | indent
    last=$seen
    if [ $((SECONDS - started)) -ge "$limit" ]; then
      { printf '%s\n' "$seen" && "$diagnosis" "$@"; } >"$WORK/failure.log" 2>&1 || true
      printf '\n' >&2
      indent <"$WORK/failure.log" >&2
      die "Gave up waiting for $what after ${limit}s." "Deal with the cause above and run this again. EKSGEN_GATE_SECONDS sets another deadline."
    fi
    sleep "$POLL_SECONDS"
  done
  [ -z "$seen" ] || printf '%s\n' "$seen" | indent
}

# none_left COMMAND... is a probe that passes once the command lists nothing.
none_left() {
  local left
  left=$("$@") || return
  [ -n "$left" ] || return 0
  printf '%s\n' "$left" | sed 's/^/still there: /'
  return 1
}
