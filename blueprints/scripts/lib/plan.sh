# --- Plan, guard, prompt, apply ---

# make_plan ROOT [PLAN-ARGUMENT...] leaves ROOT.plan.json when there is something to apply.
make_plan() {
  local root=$1 status=0 lock=-lock-timeout=${POLL_SECONDS}s
  shift
  applying || lock=-lock=false
  rm -f "$WORK/$root.plan.json"
  step "Planning the $root root"
  logged "$root" plan "$lock" -detailed-exitcode -out="$WORK/$root.plan" "$@" || status=$?
  case $status in
    0) ;;
    2) quietly plan "$root" show -json "$WORK/$root.plan" >"$WORK/$root.plan.json" ;;
    *) engine_failed "$root" plan ;;
  esac
}

has_changes() { [ -f "$WORK/$1.plan.json" ]; }

# plan_has ROOT CONDITION
plan_has() { has_changes "$1" && jq -e "any(.resource_changes[]?; .mode == \"managed\" and ($2))" "$WORK/$1.plan.json" >/dev/null; }

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1
}

# plan_digest ROOT covers what the plan would write. It leaves out whatever
# merely gets refreshed, such as an autoscaled group's size.
plan_digest() {
  local plan=$WORK/$1.plan.json
  has_changes "$1" || plan=/dev/null
  printf '%s:' "$1"
  jq -cSs --arg target "$PROJECT/${ENVIRONMENT-}/$ACCOUNT" '
    def written:
      if .actions != ["update"] then .after
      else .before as $before | .after | with_entries(select(.value != $before[.key]))
        | if .scaling_config and .scaling_config[0].desired_size == $before.scaling_config[0].desired_size
          then del(.scaling_config[0].desired_size) else . end
      end;
    [$target,
     ([.[].resource_changes[]? | select(.mode == "managed" and (.change.actions != ["no-op"] or .change.importing or .previous_address))
       | {address, previous_address, deposed} + (.change | {actions, importing, id: .before.id, after: written, after_unknown})]
      | sort_by(.address, .deposed)),
     ([.[].output_changes // {} | to_entries[] | select(.value.actions != ["no-op"]) | [.key, .value.actions, .value.after]] | sort)]
  ' "$plan" | sha256
}

check_expected_plan() {
  local digest expected
  digest=$(plan_digest "$1")
  applying || printf '\nPlan digest: %s\n' "$digest"
  has_changes "$1" || return 0
  for expected in ${EXPECTED[@]+"${EXPECTED[@]}"}; do
    [ "${expected%%:*}" != "$1" ] || [ "$expected" = "$digest" ] ||
      die "This is not the $1 plan that was approved: the code or the account has changed since." \
        "Approved: $expected" "Now:      $digest" "Review the plan above, and approve that one."
  done
}

# review_plan ROOT
review_plan() {
  keep_interrupted_creates "$1"
  make_plan "$1"
  check_expected_plan "$1"
  has_changes "$1" || return 0
  guard "$1"
}

apply_plan() {
  step "Applying the $1 root"
  logged "$1" apply -lock-timeout="${POLL_SECONDS}s" "$WORK/$1.plan" || {
    diagnose_apply "$1" 2>&1 | tee -a "$WORK/engine.log" >&2 || true
    engine_failed "$1" apply
  }
  rm -f "$WORK/$1.plan"
  read_state "$1"
  drop_spent_imports "$1"
}

# The providers time out on an addon or a node group without saying why.
diagnose_apply() {
  local name
  [ "$1" = infrastructure ] && engine "$1" state pull >"$WORK/$1.state.json" 2>/dev/null || return 0
  for name in $(from_state "$1" 'objects | select(.type == "aws_eks_addon" and .status == "tainted") | .attributes.addon_name'); do
    diagnose_addon "$name"
  done
  for name in $(from_state "$1" 'objects | select(.type == "aws_eks_node_group" and .status == "tainted") | .attributes.id | split(":")[1]'); do
    diagnose_nodes "$name"
  done
}

# deploy_root ROOT
deploy_root() {
  review_plan "$1"
  applying && has_changes "$1" || return 0
  confirm "Apply this plan to the $1 root of ${ENVIRONMENT:-account $ACCOUNT}?"
  apply_plan "$1"
}

# An interrupted create leaves its resource tainted. Replacing it could lose
# data, or fail on its own name where the new one is made first, so it is kept
# and the plan brings it up to date.
keep_interrupted_creates() {
  local address type name
  applying || return 0
  from_state "$1" 'objects | select(.status == "tainted" and .deposed == null)
    | select($kinds[.type].guarded or .type == "helm_release" or (.create_before_destroy and (.type | IN("aws_eks_node_group", "aws_launch_template") | not)))
    | [.type, .attributes.addon_name // "-", .address] | join(" ")' --argjson kinds "$(resource_kinds)" >"$WORK/tainted"
  while read -r type name address <&3; do
    ! is_one_of "$address" ${ALLOWED[@]+"${ALLOWED[@]}"} || continue
    case $type in
      aws_eks_cluster) wait_until "the interrupted creation of $CLUSTER" 1800 cluster_settled true ;;
      aws_eks_addon) wait_until "the interrupted creation of $name" 1200 addon_settled diagnose_addon "$name" ;;
    esac
    note "Keeping $address, which an interrupted run left tainted"
    quietly untaint "$1" untaint -no-color -lock-timeout="${POLL_SECONDS}s" "$address" >/dev/null
  done 3<"$WORK/tainted"
}
