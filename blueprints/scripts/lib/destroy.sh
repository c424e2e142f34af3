# --- The steps of a destroy ---

start_destroy() {
  parse_flags destroy "$@"
  start_run
}

check_protection() {
  [ "$PROTECT" = false ] ||
    die "$ENVIRONMENT is protected." "To destroy it, set protect: false in eksgen.yaml, run eksgen generate, deploy that, and run this again."
}

cluster_lives() { jq -e .status "$WORK/cluster.json" >/dev/null; }

# find_deployment reads both states, and ends the run when there is nothing to destroy.
find_deployment() {
  local bucket
  bucket=$(inspect_state_bucket "$1" "$2")
  describe_cluster >/dev/null
  if [ "$bucket" = used ]; then
    open_root infrastructure
    open_root platform
  fi
  if cluster_lives && ! { [ "$bucket" = used ] && cluster_in_state; }; then
    die "The cluster $CLUSTER exists, but no state of $ENVIRONMENT knows it, so nothing was destroyed." \
      "If it is this environment's, run eksgen adopt $ENVIRONMENT and deploy, then destroy."
  fi
  if [ "$bucket" != used ] || ! { state_has infrastructure true || state_has platform true; }; then
    step "Found no state for $ENVIRONMENT in $1: there is nothing to destroy"
    exit 0
  fi
  if includes infrastructure && jq -e .deletionProtection "$WORK/cluster.json" >/dev/null; then
    die "The cluster $CLUSTER still has deletion protection." "Deploy $ENVIRONMENT with protect: false, then run this again."
  fi
}

# reach_cluster sets REACHABLE. A half-built or half-destroyed environment may
# admit no one, which matters only while the platform root has something in it.
reach_cluster() {
  REACHABLE=false
  cluster_lives || return 0
  if jq -e '.status | IN("CREATING", "UPDATING", "DELETING")' "$WORK/cluster.json" >/dev/null; then
    wait_until "the cluster to settle" 1800 cluster_settled diagnose_cluster
    cluster_lives || return 0
  fi
  if state_has platform true; then
    wait_for_api
  elif ! api_answers 2>/dev/null; then
    warn "the Kubernetes API cannot be reached. The platform root is empty, so this goes on without it."
    return 0
  fi
  REACHABLE=true
}

confirm_destroy() {
  local what="everything in $ENVIRONMENT"
  includes infrastructure || what="the platform root of $ENVIRONMENT"
  step "About to destroy $what (cluster $CLUSTER, account $ACCOUNT, $REGION)"
  note "Resources in the platform root: $(from_state platform '[objects] | length')"
  if includes infrastructure; then note "Resources in the infrastructure root: $(from_state infrastructure '[objects] | length')"; fi
  sed 's/^/    Data that will be lost: /' "$WORK/data"
  [ "$YES" = false ] || return 0
  ask "Type the environment's name to go ahead:"
  [ "$ANSWER" = "$ENVIRONMENT" ] || die "That is not $ENVIRONMENT. Nothing was deleted."
}

destroy_root() {
  step "Destroying the $1 root"
  drop_imports "$1"
  logged "$1" destroy -auto-approve -lock-timeout="${POLL_SECONDS}s"
}

destroy_platform() {
  local address gone=()
  state_has platform true || return 0
  if [ "$REACHABLE" = false ]; then
    step "The cluster is gone: forgetting what ran in it"
    from_state platform 'objects | select(.type | test("^(kubernetes|helm)_")) | .address' >"$WORK/gone"
    while IFS= read -r address; do gone+=("$address"); done <"$WORK/gone"
    [ -z "${gone[*]-}" ] || quietly clean-up platform state rm -backup="$WORK/backup" "${gone[@]}"
    read_state platform
    state_has platform true || return 0
  fi
  destroy_root platform && return
  [ "$REACHABLE" = false ] || kube get namespaces -o json | jq -r '.items[] | select(.status.phase == "Terminating")
    | "Namespace \(.metadata.name) is held up: \(.status.conditions[]? | select(.status == "True") | .message)"' >&2 || true
  engine_failed platform destroy
}

destroy_infrastructure() {
  local attempt
  for attempt in 1 2 3; do
    empty_stores
    destroy_root infrastructure && break
    if grep -Eq 'DependencyViolation|has (some mapped public address|dependencies)' "$WORK/engine.log"; then
      sweep_network
      list_network_holders >&2
    elif [ "$DELETE_DATA" = false ] || ! grep -Eq 'BucketNotEmpty|RepositoryNotEmpty' "$WORK/engine.log"; then
      engine_failed infrastructure destroy
    fi
    [ "$attempt" -lt 3 ] || engine_failed infrastructure destroy
  done
  # In a VPC made elsewhere nothing failed, but the leaks are the same.
  state_has infrastructure '.type == "aws_vpc"' || sweep_network
}

cluster_vpc() {
  from_state infrastructure '[(attributes("aws_eks_cluster") | .vpc_config[0].vpc_id), (attributes("aws_vpc") | .id) | select(. != null and . != "")][0] // empty'
}

# sweep_network deletes the detached interfaces and the security groups that
# were made for this cluster in its VPC, and only once the cluster is gone.
sweep_network() {
  local vpc id ours='def ours: any(.[]?; (.Value == $cluster and (.Key | IN("cluster.k8s.amazonaws.com/name", "elbv2.k8s.aws/cluster", "aws:eks:cluster-name")))
    or (.Key == "kubernetes.io/cluster/\($cluster)" and .Value == "owned"));'
  vpc=$(cluster_vpc)
  [ -n "$vpc" ] && [ "$(describe_cluster)" = null ] || return 0
  for id in $(run_aws ec2 describe-network-interfaces --filters "Name=vpc-id,Values=$vpc" | jq -r --arg cluster "$CLUSTER" "$ours"'
    .NetworkInterfaces[] | select(.Status == "available" and ((.TagSet | ours) or .Description == "Amazon EKS \($cluster)")) | .NetworkInterfaceId'); do
    note "Deleting the leaked interface $id"
    try_aws ec2 delete-network-interface --network-interface-id "$id" >/dev/null || true
  done
  for id in $(run_aws ec2 describe-security-groups --filters "Name=vpc-id,Values=$vpc" | jq -r --arg cluster "$CLUSTER" "$ours"'
    [.SecurityGroups[] | select(.Tags | ours)] | sort_by(-([.IpPermissions[]?.UserIdGroupPairs[]?] | length))[].GroupId'); do
    note "Deleting the leaked security group $id"
    try_aws ec2 delete-security-group --group-id "$id" >/dev/null || true
  done
}

list_network_holders() {
  local vpc
  vpc=$(cluster_vpc)
  [ -n "$vpc" ] || return 0
  step "Still in $vpc"
  {
    run_aws ec2 describe-network-interfaces --filters "Name=vpc-id,Values=$vpc" |
      jq -r '.NetworkInterfaces[] | "interface \(.NetworkInterfaceId) (\(.Status)): \(.Description)"'
    run_aws ec2 describe-security-groups --filters "Name=vpc-id,Values=$vpc" |
      jq -r '.SecurityGroups[] | select(.GroupName != "default") | "security group \(.GroupId): \(.GroupName)"'
  } | indent
}

report_leftovers() {
  local group=/aws/eks/$CLUSTER/cluster
  # EKS can write a last line after the group's deletion, which would stop the next deploy.
  if state_has infrastructure ".attributes.name == \"$group\""; then
    find_aws ResourceNotFoundException logs delete-log-group --log-group-name "$group" >/dev/null
  fi
  step "Left in the account"
  {
    cluster_volumes | jq -r '"volume \(.VolumeId) (\(.Size) GiB), which is still billed"'
    run_aws ec2 describe-snapshots --owner-ids self --filters "Name=tag:kubernetes.io/cluster/$CLUSTER,Values=owned" |
      jq -r '.Snapshots[] | "snapshot \(.SnapshotId), which is still billed"'
    from_state infrastructure 'objects | select(.type == "aws_kms_key")
      | "key \(.attributes.key_id) (\(.name)): deleted in \(.attributes.deletion_window_in_days // 30) days, after which nothing that it encrypted can be read"'
    echo "the state bucket and the service-linked roles, which other environments may share"
  } | indent
}

finish_destroy() { step "Destroyed ${ONLY:+the $ONLY root of }$ENVIRONMENT"; }
