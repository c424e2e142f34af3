# --- Running OpenTofu or Terraform in a root ---

root_dir() {
  if [ -d "$WORK/$1.root" ]; then
    printf '%s\n' "$WORK/$1.root"
  elif [ "$1" = bootstrap ]; then
    printf '%s\n' "$PROJECT_DIR/terraform/bootstrap/$ACCOUNT"
  else
    printf '%s\n' "$PROJECT_DIR/terraform/$1/environments/$ENVIRONMENT"
  fi
}

engine_hint() { printf '%s -chdir=%q\n' "$ENGINE" "$(root_dir "$1")"; }

# engine ROOT COMMAND [ARGUMENT...]
engine() {
  local dir
  dir=$(root_dir "$1")
  shift
  "$ENGINE" -chdir="$dir" "$@" </dev/null
}

# logged ROOT COMMAND [ARGUMENT...] shows the engine's output and keeps it in
# engine.log. Neither Ctrl-C nor a lost terminal may break the pipe: the engine
# would die before it has saved its state.
logged() {
  local root=$1 command=$2 plain=-no-color
  shift 2
  [ ! -t 1 ] || [ -n "${NO_COLOR:-}" ] || plain=''
  (
    trap '' HUP
    exec "$ENGINE" -chdir="$(root_dir "$root")" "$command" -input=false ${plain:+"$plain"} "$@" </dev/null 2>&1
  ) | (
    trap '' HUP INT TERM PIPE
    tee "$WORK/engine.log" || true
  )
}

# engine_failed ROOT WHAT
engine_failed() {
  local lock
  cp "$WORK/engine.log" "$WORK/failure.log"
  check_unsaved_state "$1"
  check_stale_imports "$1"
  if grep -q 'Error acquiring the state lock' "$WORK/engine.log"; then
    lock=$(sed -n 's/.* ID:   *\([0-9A-Za-z-]*\).*/\1/p' "$WORK/engine.log")
    [ -z "$lock" ] || die "The $1 state is locked by another run, named above." \
      "Wait for it to end. Only if you are sure that it has died: $(engine_hint "$1") force-unlock $lock" \
      "A run that was killed has not saved what it made last: eksgen adopt ${ENVIRONMENT:-ENVIRONMENT} takes that in."
  fi
  die "The $2 of the $1 root failed." "Deal with the error above and run this again: it goes on from where it stopped."
}

# stage_root ROOT makes a stand-in for the root with an empty local state, so
# that --plan works before the state bucket exists.
stage_root() {
  local dir
  dir=$(root_dir "$1")
  mkdir "$WORK/$1.root"
  ln -s "$dir"/* "$WORK/$1.root/"
  [ ! -f "$dir/.terraform.lock.hcl" ] || cp "$dir/.terraform.lock.hcl" "$WORK/$1.root/"
  printf 'terraform {\n  backend "local" {}\n}\n' >"$WORK/$1.root/zz_eksgen_override.tf"
}

init_root() {
  local root=$1 role=null
  set -- -reconfigure -backend-config=backend.hcl
  if [ "$NO_BACKEND" = true ]; then
    stage_root "$root"
    set -- -reconfigure
  elif [ -n "${EKSGEN_ASSUME_ROLE+set}" ] && grep -q '^assume_role' "$(root_dir "$root")/backend.hcl"; then
    [ -z "$ASSUME_ROLE" ] || role=$(jq -cn --arg arn "$ASSUME_ROLE" '{role_arn: $arn}')
    set -- "$@" "-backend-config=assume_role=$role"
  fi
  logged "$root" init "$@" >/dev/null && return
  if grep -q -e -upgrade "$WORK/engine.log"; then
    note "A provider pin has moved: updating .terraform.lock.hcl. Commit it afterwards."
    logged "$root" init "$@" -upgrade >/dev/null && return
  fi
  cat "$WORK/engine.log" >&2
  engine_failed "$root" init
}

# quietly WHAT ROOT COMMAND [ARGUMENT...] shows the engine's messages only if it fails.
quietly() {
  engine "${@:2}" 2>"$WORK/quiet.log" && return
  tee "$WORK/engine.log" <"$WORK/quiet.log" >&2
  engine_failed "$2" "$1"
}

read_state() {
  quietly "state read" "$1" state pull -no-color >"$WORK/$1.state.json"
  [ -s "$WORK/$1.state.json" ] || echo '{}' >"$WORK/$1.state.json"
}

# from_state ROOT FILTER [JQ-ARGUMENT...]
from_state() { query "$2" "$WORK/$1.state.json" "${@:3}"; }
state_has() { from_state "$1" "any(objects; $2)" -e >/dev/null; }
root_output() { from_state "$1" '.outputs[$name].value // empty' --arg name "$2"; }

# An interrupted first apply may not have written the deployment output; the tags then tell.
check_state_owner() {
  local owner
  owner=$(from_state "$1" '
    if .outputs.deployment then
      .outputs.deployment.value | select(. != $ARGS.named) | "\(.project)/\(.environment) in \(.account), \(.region)"
    else
      [objects | .attributes.tags_all | select(. != null)]
      | select(length > 0 and all(.["eksgen:project"] != $project or .["eksgen:environment"] != $environment))
      | "something that eksgen did not deploy as \($environment)"
    end' --arg project "$PROJECT" --arg environment "$ENVIRONMENT" --arg account "$ACCOUNT" --arg region "$REGION")
  [ -z "$owner" ] || die "The $1 state belongs to $owner, not to $PROJECT/$ENVIRONMENT in $ACCOUNT, $REGION." \
    "If the region, account or state.bucket was changed in eksgen.yaml, change it back and destroy that deployment first." \
    "Otherwise give this environment a state.bucket of its own."
}

# open_root ROOT readies the root and reads its state.
open_root() {
  step "Reading the $1 state"
  init_root "$1"
  read_state "$1"
  [ "$1" = bootstrap ] || check_state_owner "$1"
  drop_spent_imports "$1"
}

is_open() { [ -f "$WORK/$1.state.json" ]; }
