# --- What controllers made, which must go while they still run ---

# against_platform FILTER [JQ-ARGUMENT...] is query with tests for what the
# platform root owns: ours for a namespace's name, installed for an object.
against_platform() {
  query '[$state[0] | attributes("kubernetes_namespace_v1") | .metadata[0].name] as $namespaces
    | [$state[0] | attributes("helm_release") | [.namespace, .name]] as $releases
    | def ours: IN($namespaces[]);
      def installed: [.metadata.annotations["meta.helm.sh/release-namespace", "meta.helm.sh/release-name"]] | IN($releases[]);
    '"$1" -c --slurpfile state "$WORK/platform.state.json" --arg only "$ONLY" "${@:2}"
}

# in_scope TYPES [KUBECTL-ARGUMENT...] prints the objects that this destroy takes
# with it: all of them, or with --only platform those in the root's own
# namespaces and those that its releases installed elsewhere.
in_scope() {
  kube get "$@" --all-namespaces -o json | against_platform '.items[] | select($only == "" or (.metadata.namespace | ours) or installed)'
}

# each_object KUBECTL-VERB [ARGUMENT...] runs kubectl on the objects on standard input.
each_object() {
  local objects
  objects=$(jq -s '{apiVersion: "v1", kind: "List", items: map({apiVersion, kind, metadata: (.metadata | {name, namespace})})} | select(.items != [])') || return
  [ -z "$objects" ] || printf '%s' "$objects" | kube "$@" --filename -
}

# remove_listed LISTER asks for the deletion of what the lister prints, and
# names it. As a probe it also catches what a controller has put back.
remove_listed() {
  local objects
  objects=$("$1") || return
  printf '%s' "$objects" | jq -c 'select(.metadata.deletionTimestamp == null)' |
    each_object delete --wait=false --ignore-not-found >/dev/null || return
  printf '%s' "$objects" | query described
}

diagnose_finalizers() {
  echo "A finalizer is lifted by the controller that set it: see that controller's logs."
  echo "Removing one by hand leaves whatever it stands for behind in AWS."
}

# remove_all WHAT SECONDS LISTER
remove_all() { wait_until "$1 to go" "$2" none_left diagnose_finalizers remove_listed "$3"; }

read_crds() {
  kube get customresourcedefinitions -o json |
    jq '[.items[] | {metadata: (.metadata | {name, annotations}), type: "\(.spec.names.kind).\(.spec.group)"}]' >"$WORK/crds.json"
}

# served NAME... prints those of the custom resource types that the cluster has, each after a comma.
served() { jq -j '.[].metadata.name | select(IN($ARGS.positional[])) | ",\(.)"' "$WORK/crds.json" --args "$@"; }

gitops_controllers() { in_scope deployments,statefulsets --selector 'app.kubernetes.io/part-of in (argocd,flux)'; }
gitops_pods() { in_scope pods --selector 'app.kubernetes.io/part-of in (argocd,flux)' | query described; }

stop_gitops() {
  local controllers types
  controllers=$(gitops_controllers)
  [ -n "$controllers" ] || return 0
  step "Stopping the GitOps controllers, which would put back what is deleted"
  printf '%s' "$controllers" | each_object scale --replicas 0 | indent
  wait_until "the GitOps controllers to stop" 300 none_left true gitops_pods
  # These finalizers stand for Kubernetes objects alone, and no controller is left to lift them.
  types=$(served applications.argoproj.io applicationsets.argoproj.io appprojects.argoproj.io)
  [ -z "$types" ] || in_scope "${types#,}" | jq -c 'select(.metadata.finalizers)' |
    each_object patch --type merge --patch '{"metadata": {"finalizers": null}}' | indent
}

entry_points() {
  in_scope "services,ingresses$(served gateways.gateway.networking.k8s.io)" | jq -c 'select(.kind != "Service" or .spec.type == "LoadBalancer")'
}

remove_entry_points() {
  local objects
  objects=$(entry_points)
  [ -n "$objects" ] || return 0
  remove_all "Ingresses, Gateways and LoadBalancer Services" 900 entry_points
  [ -n "$(kube get deployments --all-namespaces --selector app.kubernetes.io/name=external-dns -o name)" ] || return 0
  step "Giving external-dns ${EKSGEN_DNS_SECONDS:-75}s to remove their records"
  sleep "${EKSGEN_DNS_SECONDS:-75}"
}

# tagged_load_balancers API LIST-FILTER TAG-FLAG VPC
tagged_load_balancers() {
  local batches batch
  batches=$(try_aws "$1" describe-load-balancers | jq -r --arg vpc "$4" "[$2]"' | range(0; length; 20) as $from | .[$from:$from + 20] | tojson') || return
  for batch in $batches; do
    try_aws "$1" describe-tags "$3" "$batch" | jq -r --arg cluster "$CLUSTER" '.TagDescriptions[]
      | select(any(.Tags[]?; .Key == "kubernetes.io/cluster/\($cluster)" or (.Key == "elbv2.k8s.aws/cluster" and .Value == $cluster)))
      | .ResourceArn // .LoadBalancerName' || return
  done
}

cluster_load_balancers() {
  tagged_load_balancers elbv2 '.LoadBalancers[] | select(.VpcId == $vpc) | .LoadBalancerArn' --resource-arns "$1" &&
    tagged_load_balancers elb '.LoadBalancerDescriptions[] | select(.VPCId == $vpc) | .LoadBalancerName' --load-balancer-names "$1"
}

diagnose_load_balancers() {
  echo "These would hold on to the subnets. If one has deletion protection, switch that off."
  echo "If its controller is gone, delete it and its target groups by hand."
}

wait_for_load_balancers() {
  local vpc
  vpc=$(cluster_vpc)
  [ -n "$vpc" ] && includes infrastructure || return 0
  wait_until "AWS to delete the cluster's load balancers" 900 none_left diagnose_load_balancers cluster_load_balancers "$vpc"
}

# custom_resources prints those that the platform root's destroy would delete
# anyway, with their namespace or their CRD, but after their operator has gone.
# What another object owns is left to the garbage collector.
custom_resources() {
  local types
  types=$(jq -r '[.[].metadata.name | select(contains(".karpenter.") | not)] | join(",")' "$WORK/crds.json")
  [ -n "$types" ] || return 0
  kube get "$types" --all-namespaces -o json | against_platform '
    [$crds[0][] | select(installed and .metadata.annotations["helm.sh/resource-policy"] != "keep") | .type] as $uninstalled
    | .items[] | select(.metadata.ownerReferences == null or .metadata.deletionTimestamp)
    | select((.metadata.namespace | ours) or ("\(.kind).\(.apiVersion | split("/")[0])" | IN($uninstalled[])))
  ' --slurpfile crds "$WORK/crds.json"
}

remove_custom_resources() {
  local objects
  state_has platform true || return 0
  objects=$(custom_resources)
  [ -z "$objects" ] || remove_all "the operators' custom resources" 900 custom_resources
}

# claims_and_users prints the claims with all that would hold on to them or make them again.
claims_and_users() {
  in_scope persistentvolumeclaims,statefulsets,pods | jq -c '
    def operator: .metadata as $meta | $meta.ownerReferences[]? | select(.controller and (.apiVersion | contains(".")))
      | {apiVersion, kind, metadata: {name, namespace: $meta.namespace}};
    if .kind == "Pod" then select(.spec.nodeName and any(.spec.volumes[]?; .persistentVolumeClaim or .ephemeral))
    else select(.kind == "PersistentVolumeClaim" or .spec.volumeClaimTemplates) | operator, . end'
}

# doomed_volumes prints the volumes that go with their claims. The platform
# root's classes retain them against accidents, not against --delete-data; a
# Retain chosen in any other class is honoured.
doomed_volumes() {
  kube get persistentvolumes -o json | against_platform '
    [$state[0] | attributes("kubernetes_storage_class_v1") | .metadata[0].name] as $classes
    | .items[] | select(.spec.claimRef and .metadata.annotations["pv.kubernetes.io/provisioned-by"])
    | select($only == "" or (.spec.claimRef.namespace | ours))
    | select(.spec.persistentVolumeReclaimPolicy == "Delete" or (.spec.storageClassName | IN($classes[])))'
}

describe_doomed_volumes() { doomed_volumes | query described; }

diagnose_volumes() {
  echo "The EBS CSI driver deletes a volume once it is detached: see the logs of ebs-csi-controller."
  diagnose_pods kube-system
}

remove_volumes() {
  local volumes
  [ "$DELETE_DATA" = true ] || return 0
  volumes=$(doomed_volumes)
  printf '%s' "$volumes" | each_object patch --patch '{"spec": {"persistentVolumeReclaimPolicy": "Delete"}}' >/dev/null
  remove_all "claims and the workloads that use them" 900 claims_and_users
  [ -z "$volumes" ] || wait_until "the volumes to be deleted" 900 none_left diagnose_volumes describe_doomed_volumes
}

karpenter_pools() { kube get nodepools.karpenter.sh,nodeclaims.karpenter.sh -o json | jq -c '.items[]'; }
karpenter_classes() { kube get ec2nodeclasses.karpenter.k8s.aws -o json | jq -c '.items[]'; }

karpenter_instances() {
  try_aws ec2 describe-instances --filters "Name=tag:kubernetes.io/cluster/$CLUSTER,Values=owned" Name=tag-key,Values=karpenter.sh/nodepool |
    jq -r '.Reservations[].Instances[] | select(.State.Name != "terminated") | "instance \(.InstanceId) (\(.State.Name))"'
}

diagnose_karpenter() {
  echo "Karpenter drains a node before it ends the instance. A disruption budget or a karpenter.sh/do-not-disrupt pod holds that up."
  kube get poddisruptionbudgets --all-namespaces
}

# Karpenter's instances and instance profiles are in no state, and hold the subnets and the node role.
remove_karpenter_nodes() {
  [ -s "$WORK/crds.json" ] || read_crds
  [ -n "$(served nodepools.karpenter.sh)" ] || return 0
  wait_until "Karpenter's nodes to go" 1800 none_left diagnose_karpenter remove_listed karpenter_pools
  wait_until "Karpenter's instances to end" 900 none_left diagnose_karpenter karpenter_instances
  [ -z "$(served ec2nodeclasses.karpenter.k8s.aws)" ] || remove_all "Karpenter's node classes" 600 karpenter_classes
}

# lift_disruption_budgets: pods with nowhere to go would hold up the drain of Karpenter's nodes for ever.
lift_disruption_budgets() {
  [ -n "$(served nodepools.karpenter.sh)" ] || return 0
  in_scope poddisruptionbudgets | each_object delete --ignore-not-found | indent
}

# clear_cluster runs the steps above in the order in which they depend on each other.
clear_cluster() {
  if [ "$REACHABLE" = false ]; then
    wait_for_load_balancers
    return
  fi
  read_crds
  stop_gitops
  remove_entry_points
  wait_for_load_balancers
  remove_custom_resources
  remove_volumes
  # With --only platform, a Karpenter that was installed some other way stays.
  includes infrastructure || state_has platform '.address == "helm_release.karpenter"' || return 0
  lift_disruption_budgets
  remove_karpenter_nodes
}
