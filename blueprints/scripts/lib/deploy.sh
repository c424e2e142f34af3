# --- The steps of a deploy ---

start_deploy() {
  parse_flags deploy "$@"
  start_run
}

# open_roots reads every state that the run needs, so that a foreign one stops it before any change.
open_roots() {
  open_root infrastructure
  if includes platform && [ "$NO_BACKEND" = false ]; then open_root platform; fi
}

cluster_in_state() { state_has infrastructure '.type == "aws_eks_cluster"'; }

deploy_infrastructure() {
  review_plan infrastructure
  has_changes infrastructure || return 0
  find_leaving_components
  applying || return 0
  if plan_has infrastructure '.type == "aws_eks_cluster" and .change.actions == ["create"]'; then run_doctor; fi
  confirm "Apply this plan to the infrastructure root of $ENVIRONMENT?"
  drain_leaving_pools
  remove_leaving_components
  resize_node_groups
  remove_dead_node_entries
  apply_plan infrastructure
  rm -f "$WORK/cluster.json" "$WORK/kubeconfig.until"
}

# EKS keeps the access entry of a deleted node role, and it shuts out the nodes of a new role of that name.
remove_dead_node_entries() {
  local role
  cluster_in_state || return 0
  for role in $(jq -r '.resource_changes[]? | select(.type == "aws_iam_role" and .module_address == null and (.name | startswith("node_")))
    | .change | select(.actions == ["create"]) | .after.path + .after.name' "$WORK/infrastructure.plan.json"); do
    [ "$(find_aws NoSuchEntity iam get-role --role-name "${role##*/}")" = null ] || continue
    find_aws ResourceNotFoundException eks delete-access-entry --cluster-name "$CLUSTER" --principal-arn "arn:$PARTITION:iam::$ACCOUNT:role$role" >/dev/null
  done
}

update_done() {
  local status
  status=$(try_aws eks describe-update --name "$CLUSTER" --nodegroup-name "$1" --update-id "$2" | jq -r .update.status) || return
  echo "The update is $status"
  [ "$status" = Successful ]
}

# A saved plan holds the old size, so resizing takes a new plan, which must be the one that was confirmed.
resize_node_groups() {
  local confirmed group sizes update
  findings infrastructure '.resize // empty' >"$WORK/resizes"
  [ -s "$WORK/resizes" ] || return 0
  confirmed=$(plan_digest infrastructure)
  while read -r group sizes <&3; do
    update=$(run_aws eks update-nodegroup-config --cluster-name "$CLUSTER" --nodegroup-name "$group" --scaling-config "$sizes" | jq -r .update.id)
    wait_until "the new size of $group" 900 update_done diagnose_nodes "$group" "$update"
  done 3<"$WORK/resizes"
  make_plan infrastructure
  [ "$(plan_digest infrastructure)" = "$confirmed" ] ||
    die "The plan changed while the node groups were being resized." "Run this again and review it."
}

pool_claims() { kube get nodeclaims.karpenter.sh --selector "karpenter.sh/nodepool=$1" -o name; }

# Without their role and access entry, a Karpenter pool's nodes could no longer be drained.
drain_leaving_pools() {
  local pool
  for pool in $(findings infrastructure '.drain // empty'); do
    read_crds
    [ -n "$(served nodepools.karpenter.sh)" ] || return 0
    kube delete "nodepool.karpenter.sh/$pool" --ignore-not-found --wait=false >/dev/null
    wait_until "Karpenter to drain the pool $pool" 1800 none_left diagnose_karpenter pool_claims "$pool"
  done
}

# find_leaving_components lists the components that have left the spec and whose identity the plan deletes.
find_leaving_components() {
  jq -r '[.resource_changes[]? | select(.type | IN("aws_iam_role", "aws_iam_user"))
    | select(.change.actions == ["delete"] and .module_address == null and (.name | startswith("workload_")))
    | .name | ltrimstr("workload_")] - $ARGS.positional | unique[]
  ' "$WORK/infrastructure.plan.json" --args ${COMPONENTS[@]+"${COMPONENTS[@]}"} >"$WORK/leaving"
}

# A controller needs its role to clean up after itself, so its release goes first.
remove_leaving_components() {
  local address narrowing=()
  [ -s "$WORK/leaving" ] || return 0
  is_open platform || open_root platform
  # A resource belongs to the component with the longest label that starts its own.
  for address in $(from_state platform '($leaving | split("\n") - [""]) as $labels | objects | .name as $name
    | select(.type != "kubernetes_namespace_v1")
    | select([$labels[], $ARGS.positional[] | select(. as $start | "\($name)_" | startswith("\($start)_"))] | max_by(length) | IN($labels[]))
    | .address' --rawfile leaving "$WORK/leaving" --args ${COMPONENTS[@]+"${COMPONENTS[@]}"}); do
    narrowing+=("-target=$address")
  done
  [ -n "${narrowing[*]-}" ] || return 0
  includes platform || die "This plan deletes the identity of components that are still installed: ${narrowing[*]#-target=}." \
    "Run it without --only, which removes them first."
  case " ${EXPECTED[*]-}" in *" platform:"*)
    make_plan platform
    check_expected_plan platform
    ;;
  esac
  make_plan platform "${narrowing[@]}"
  has_changes platform || return 0
  guard platform
  if grep -qx aws_load_balancer_controller "$WORK/leaving"; then refuse_to_orphan_load_balancers; fi
  confirm "Remove these components before their roles?"
  if grep -qx karpenter "$WORK/leaving"; then remove_karpenter_nodes; fi
  apply_plan platform
}

refuse_to_orphan_load_balancers() {
  local served
  served=$(kube get services,ingresses --all-namespaces -o json |
    query '.items[] | select(any(.metadata.finalizers[]?; test("\\.k8s\\.aws/"))) | described')
  [ -z "$served" ] || die "Without the load balancer controller, nothing could delete the load balancers of:" "$served" \
    "Remove those in one deploy, and the controller in the next."
}

# platform_is_due succeeds when the platform root is to be planned in this run.
platform_is_due() {
  includes platform || return 1
  if applying; then
    cluster_in_state || die "The infrastructure root of $ENVIRONMENT has not been deployed." "Run this without --only platform."
  elif ! cluster_in_state; then
    step "Platform: deferred until the cluster exists"
    : >"$WORK/deferred"
    return 1
  elif has_changes infrastructure && jq -e 'any(.output_changes // {} | to_entries[];
      (.value.actions | IN(["create"], ["update"])) and (.key | startswith("node_group_") | not))' "$WORK/infrastructure.plan.json" >/dev/null; then
    step "Platform: deferred until the infrastructure root has its new outputs"
    return 1
  fi
}

finish_deploy() {
  if applying; then
    step "Deployed ${ONLY:+the $ONLY root of }$ENVIRONMENT"
    note "To use it: aws eks update-kubeconfig --region $REGION --name $CLUSTER${ASSUME_ROLE:+ --role-arn $ASSUME_ROLE}"
  elif has_changes infrastructure || has_changes platform || [ -e "$WORK/deferred" ]; then
    step "$ENVIRONMENT differs from its code. Nothing was changed."
    [ "$FAIL_ON_CHANGE" = true ] || return 0
    : >"$WORK/reported"
    exit 3
  else
    step "$ENVIRONMENT matches its code"
  fi
}
