# --- Gates: each is a probe, a deadline and a diagnosis ---

# cluster_settled passes once the cluster is ACTIVE or gone.
cluster_settled() {
  local status
  status=$(describe_cluster | jq -r '.status // "gone"') || return
  echo "$CLUSTER is $status"
  [ "$status" != FAILED ] || die "EKS could not create $CLUSTER." \
    "Delete it and run this again: aws eks delete-cluster --region $REGION --name $CLUSTER"
  [ "$status" = ACTIVE ] || [ "$status" = gone ]
}

cluster_active() {
  cluster_settled || return
  jq -e .status "$WORK/cluster.json" >/dev/null || die "The cluster $CLUSTER does not exist." "Deploy the infrastructure root first."
}

diagnose_cluster() { jq -r '.health.issues[]? | "\(.code): \(.message)"' "$WORK/cluster.json"; }

wait_for_control_plane() { wait_until "the control plane" 1800 cluster_active diagnose_cluster; }

diagnose_api() {
  jq -r '.resourcesVpcConfig | if .endpointPublicAccess
    then "The public endpoint admits \(.publicAccessCidrs | join(", ")). On a timeout, add your address to cluster.public_cidrs."
    else "The endpoint is private. On a timeout, run this from the VPC or from a network in cluster.private_cidrs." end' "$WORK/cluster.json"
  echo "If you are Unauthorized or Forbidden, $CALLER has no access entry yet: deploy the infrastructure root."
}

wait_for_api() { wait_until "the Kubernetes API" 300 api_answers diagnose_api; }

group_nodes() { kube get nodes --selector "eks.amazonaws.com/nodegroup=$1" -o json; }

# kubectl wait is no use here: it sees only the nodes that have already registered.
nodes_ready() {
  local ready
  ready=$(group_nodes "$1" | query '[.items[] | select(holds("Ready"))] | length') || return
  echo "$ready of $2 nodes are Ready"
  [ "$ready" -ge "$2" ]
}

diagnose_nodes() {
  local group scaling_group
  group=$(try_aws eks describe-nodegroup --cluster-name "$CLUSTER" --nodegroup-name "$1") || return 0
  printf '%s' "$group" | jq -r '.nodegroup | "Node group \(.nodegroupName) is \(.status).", (.health.issues[]? | "  \(.code): \(.message)")'
  for scaling_group in $(printf '%s' "$group" | jq -r '.nodegroup.resources.autoScalingGroups[]?.name'); do
    echo "Auto Scaling activity of $scaling_group:"
    try_aws autoscaling describe-scaling-activities --auto-scaling-group-name "$scaling_group" --max-items 5 |
      jq -r '.Activities[]? | "  \(.StatusCode): \(.StatusMessage // .Description)"' || true
  done
  api_answers || return 0
  group_nodes "$1" | query '.items[] | select(holds("Ready") | not)
    | "Node \(.metadata.name) is not Ready: \([.status.conditions[]? | select(.type == "Ready") | .message // .reason // empty] | join(" "))"'
  diagnose_pods kube-system
}

# wait_for_nodes POOL OUTPUT COUNT. The output holds the node group's real name.
wait_for_nodes() {
  local group
  group=$(root_output infrastructure "$2")
  [ -n "$group" ] || die "The pool $1 has no node group yet." "Deploy the infrastructure root first."
  wait_until "the nodes of the pool $1" 900 nodes_ready diagnose_nodes "$group" "$3"
}

describe_addon() { try_aws eks describe-addon --cluster-name "$CLUSTER" --addon-name "$1"; }

addon_status() {
  find_aws ResourceNotFoundException eks describe-addon --cluster-name "$CLUSTER" --addon-name "$1" | jq -r '.addon.status // "gone"'
}

# DEGRADED often passes by itself, which the CLI's own waiter does not allow for.
addon_active() {
  local status
  status=$(addon_status "$1") || return
  echo "$1 is $status"
  [ "$status" = ACTIVE ]
}

addon_settled() {
  local status
  status=$(addon_status "$1") || return
  echo "$1 is $status"
  [ "$status" != CREATE_FAILED ] || die "EKS could not install $1." "$(diagnose_addon "$1")" \
    "Delete it and run this again: aws eks delete-addon --region $REGION --cluster-name $CLUSTER --addon-name $1"
  [ "$status" != CREATING ]
}

diagnose_addon() {
  describe_addon "$1" | jq -r '.addon | "Addon \(.addonName) is \(.status).", (.health.issues[]? | "  \(.code): \(.message)")' || true
  api_answers || return 0
  diagnose_pods kube-system
}

wait_for_addon() { wait_until "the addon $1" 900 addon_active diagnose_addon "$1"; }

# diagnose_pods NAMESPACE
diagnose_pods() {
  kube get pods --namespace "$1" -o json | query '.items[] | select(.status.phase != "Succeeded" and (holds("Ready") | not))
    | [(.status.conditions[]? | select(.type == "PodScheduled" and .status != "True")),
       ((.status.initContainerStatuses[]?, .status.containerStatuses[]?)
        | (.state.waiting // .state.terminated // empty), (.lastState.terminated | select(.message)) | select(.reason != "Completed"))
       | [.reason // empty, .message // empty] | join(": ")] as $why
    | "Pod \(qualified) is \(.status.phase) and not Ready. \($why | join("; "))"'
  kube get events --namespace "$1" --field-selector type=Warning -o json | jq -r '.items | sort_by(.lastTimestamp)[-10:][]
    | "Event on \(.involvedObject.kind) \(.involvedObject.name): \(.reason): \(.message)"'
}
