# Input: a plan as JSON. Output: one object per finding.
#   {stop, fix}  the plan must not be applied       {note}    worth knowing
#   {ask}        a fact to look up, then run again  {resize}, {drain}  do this before the apply
# $kinds is the table of resource kinds, $facts the answers so far, and $run
# holds allow (addresses), caller (an ARN), environment and engine (a command).

def does($action): .change.actions | index($action) != null;
def only($action): .change.actions == [$action];
def replaced: does("create") and does("delete");
def create_first: .change.actions == ["create", "delete"];
def tainted: .action_reason == "replace_because_tainted";
def changed(f): (.change.before | f) != (.change.after | f);
def verb: if replaced then "replaces" else "deletes" end;
def cause: [.change.replace_paths[]? | map(strings) | join(".")] | unique
  | if length > 0 then " (forced by \(join(", ")))" else "" end;
def minor: split(".")[1] | tonumber;

def stop($why; $fix): {stop: "\(.address): \($why)", fix: $fix};
def unless_allowed($why; $fix):
  if .address | IN($run.allow[]) then {note: "\(.address): \($why) Allowed by --allow-replace."}
  else stop($why; $fix + ["To go ahead all the same, add: --allow-replace \(.address | @sh)"]) end;
def keep($noun):
  if tainted then ["A deploy without --plan keeps it. By hand: \($run.engine) untaint \(.address | @sh)"]
  else ["Undo the change in eksgen.yaml, or keep the \($noun) outside the state: \($run.engine) state rm \([.address, .settings[]?] | @sh)"] end;
def given($question; f):
  ($facts | add // {}) as $known
  | if $known | has($question) then {answer: $known[$question], subject: .} | f else {ask: $question} end;

# A deposed object is the old half of a replacement whose new half exists.
def changes: .resource_changes[]? | select(.mode == "managed" and .deposed == null);
def changes($type): changes | select(.type == $type);

# A bucket that left the state alone would lose its policy, encryption and versioning in the next apply.
def with_settings($all):
  .change.before.bucket as $bucket
  | .settings = [$all[] | select($bucket != null and (.type | startswith("aws_s3_bucket_")) and .change.before.bucket == $bucket) | .address];

def deletions:
  [changes] as $all | $all[] | select(does("delete")) | $kinds[.type] as $kind | select($kind.guarded) | with_settings($all)
  | "the plan \(verb) this \($kind.noun)\(cause)" as $what
  | if tainted then unless_allowed("\($what), because an interrupted run left it tainted."; keep($kind.noun))
    elif .type == "aws_eks_cluster" and replaced and (changed(.name) | not) then
      stop("\($what), and two clusters cannot share a name.";
        ["Undo the change in eksgen.yaml. To start afresh, destroy the environment first."])
    else unless_allowed("\($what)\(if $kind.data then ", and the data that depends on it is lost" else "" end)."; keep($kind.noun)) end;

# EKS takes these for plain updates, and refuses or ignores them during the apply.
def cluster_updates:
  def key: .encryption_config[0]?.provider[0]?.key_arn;
  def subnet_ids: .vpc_config[0]?.subnet_ids // [] | sort;
  changes("aws_eks_cluster") | select(only("update"))
  | (select(changed(.version) and .change.after.version != null)
      | .change.before.version as $from | .change.after.version as $to
      | if ($to | minor) > ($from | minor) + 1 then
          stop("the plan goes from Kubernetes \($from) to \($to), and EKS moves one minor at a time.";
            ["Go back to the spec that has \($from), run eksgen bump --k8s 1.\(($from | minor) + 1), and deploy that first."])
        elif ($to | minor) < ($from | minor) then
          unless_allowed("the plan lowers Kubernetes from \($from) to \($to).";
            ["Bring eksgen.yaml up to \($from) with eksgen bump. EKS can only roll back a recent upgrade."])
        else {note: "The control plane goes from Kubernetes \($from) to \($to)."} end),
    (select((.change.before | key) != null and changed(key))
      | stop("the plan changes the cluster's key, which is fixed for the cluster's life.";
          ["Undo the change to cluster.kms_key. The cluster uses \(.change.before | key)."])),
    (select(changed(subnet_ids))
      | unless_allowed("the plan changes the control plane's subnets, which fails unless they are in the same VPC and zones.";
          ["Undo the change to the network."]));

def subnets:
  [changes("aws_eks_cluster") | select(does("delete") | not) | .change.before.vpc_config[0]?.subnet_ids[]?] as $used
  | select($used != []) | changes("aws_subnet") | select(does("delete") and (tainted | not))
  | "the plan \(verb) \(.change.before.id)\(cause)" as $what
  | if .change.before.id | IN($used[]) then
      stop("\($what), which the control plane uses and EKS will not release.";
        ["Keep that zone and its place in network.zones. Zones can be added, and later ones removed."])
    else
      unless_allowed("\($what). Its route goes first, which cuts off whatever still runs in it.";
        ["Move load balancers and Karpenter's nodes out of it: aws ec2 describe-network-interfaces --filters Name=subnet-id,Values=\(.change.before.id)"])
    end;

def addresses:
  changes("aws_eip") | select(does("delete") and .change.before.public_ip != null)
  | {note: "\(.address): the egress address \(.change.before.public_ip) is given up. Update the allow-lists that name it."};

# The provider sends an empty role, which EKS refuses, and by then the role may be gone.
def addon_roles:
  changes("aws_eks_addon") | select(only("update") and (.change.after_unknown.service_account_role_arn | not))
  | select((.change.before.service_account_role_arn // "") != "" and (.change.after.service_account_role_arn // "") == "")
  | unless_allowed("the plan takes this addon's IRSA role away, which the provider cannot do.";
      ["Give its pods their new permissions, drop the role by hand, and deploy again:",
       "aws eks update-addon --cluster-name \(.change.before.cluster_name) --addon-name \(.change.before.addon_name) --resolve-conflicts OVERWRITE"]);

def own_access:
  (changes("aws_eks_access_entry"), changes("aws_eks_access_policy_association"))
  | select(does("delete") and (tainted | not) and (.change.before.principal_arn | principal) == ($run.caller | principal))
  | unless_allowed("the plan \(verb) your own access to the cluster\(cause).";
      ["Have another cluster admin deploy this change."]);

def rolls:
  changes("aws_eks_node_group")
  | select(does("delete") or (only("update") and (changed(.version) or changed(.release_version) or changed(.launch_template))));

def node_groups:
  def size: .scaling_config[0]?.desired_size;
  [.configuration.root_module.resources[]? | select(.expressions.release_version) | .address] as $pinned
  | rolls
  | if only("update") and (.address | IN($pinned[])) and (changed(.release_version) | not) then
      unless_allowed("its nodes are rolled while the ami pin stays. The provider then leaves the pin out, so EKS takes the latest image and cannot go back.";
        ["Move the pool's ami to the latest release in the same edit."])
    elif only("update") then {note: "\(.address): every node is drained and replaced in turn."}
    elif create_first and (tainted | not) and (.change.after | size) != null and (.change.after | size) < (.change.before | size) then
      unless_allowed("its successor\(cause) starts with \(.change.after | size) nodes, and must take the pods of \(.change.before | size) at once.";
        ["Raise the pool's min to \(.change.before | size) for this deploy."])
    elif create_first then {note: "\(.address): a new group is created\(cause), then the old nodes all go within five minutes."}
    elif tainted then empty
    else
      unless_allowed("the plan deletes this node group\(cause) with no successor to take its pods.";
        ["Deploy the new pool beside the old one, drain the old one's nodes, and only then remove it."])
    end;

# A Karpenter pool has no node group: its instance profile stands for it here.
def karpenter_pools:
  changes("aws_iam_instance_profile") | select(only("delete") and .module_address == null and (.name | startswith("karpenter_")))
  | (.name | sub("^karpenter_+"; "") | gsub("_"; "-")) as $pool
  | unless_allowed("the plan removes the Karpenter pool \($pool), whose nodes are drained and deleted first.";
      ["Make sure that another pool, already deployed, can take its pods."]),
    {drain: $pool};

def budgets:
  rolls | select(tainted | not) | .change.before.node_group_name as $group
  | given("budgets";
      if .answer == null then {note: "Disruption budgets were not checked: the cluster could not be read."}
      else
        [.answer[] | select(.groups == null or (.groups | index($group))) | .name] as $blocking
        | select($blocking != []) | .subject
        | unless_allowed("its nodes cannot be drained, as these disruption budgets allow no eviction: \($blocking | join(", ")).";
            ["Make their pods healthy, add replicas, or relax the budgets: kubectl get pdb --all-namespaces"])
      end);

# The plan leaves an autoscaled group's size alone, and EKS refuses bounds that exclude it.
def sizes:
  changes("aws_eks_node_group") | select(only("update"))
  | .change.before.scaling_config[0] as $old | .change.after.scaling_config[0] as $new
  | ([([$new.desired_size, $new.min_size] | max), $new.max_size] | min) as $size
  | select($new.desired_size != null and $size != $new.desired_size)
  | {note: "\(.address): first goes from \($old.desired_size) to \($size) nodes, to fit its new bounds."},
    {resize: "\(.change.before.node_group_name) minSize=\([$old.min_size, $size] | min),maxSize=\([$old.max_size, $size] | max),desiredSize=\($size)"};

def duplicates:
  changes | select(only("create")) | $kinds[.type] as $kind | select($kind.unique)
  | given("existing \(.type) \(.change.after.name // "")";
      .answer as $found | select($found != null) | .subject
      | stop("the plan creates this \($kind.noun), but \($found) already exists and the state does not know it.";
          ["Write import blocks for what exists, then deploy again: eksgen adopt \($run.environment)",
           "If the state was deleted, restoring its last version in the state bucket also works."]));

def imports:
  changes | select(.change.importing != null) | {note: "\(.address): imported from \(.change.importing.id // "its identity")."};

# A release that has left the spec is known by its description and by what is in the cluster.
def release_deletions:
  changes("helm_release") | select(does("delete"))
  | given("holdings";
      .subject.change.before as $release
      | [($release.description // "" | capture("holds (?<what>data and CRDs|data|CRDs)"; "i").what),
         (.answer[] | select(.namespace == $release.namespace and (.release // $release.name) == $release.name) | .what)] as $held
      | select($held != []) | .subject
      | unless_allowed("the plan \(verb) this release\(cause), which holds \($held[:4] | join(", "))\(if $held[4] then " and more" else "" end).";
          keep("release")));

def interrupted_releases:
  changes("helm_release") | select(only("create") or only("update"))
  | given("releases";
      .subject as $change | .subject.change.after as $release
      | [.answer[] | select(.name == $release.name and .namespace == $release.namespace)] | max_by(.revision) // empty
      | . as $last | $change
      | "kubectl -n \($last.namespace) delete secret sh.helm.release.v1.\($last.name).v\($last.revision)" as $forget
      | if $last.status | startswith("pending") then
          stop("Helm has this release as \($last.status), left by a run that is still going or was cut short.";
            ["If no other run is going, drop that revision's record (its objects stay) and deploy again:", $forget])
        elif only("update") or $release.upgrade_install or $last.status == "uninstalled" then empty
        elif $last.status == "failed" and $last.revision == 1 then
          stop("a failed install of this release is in the cluster but not in the state.";
            ["Drop its record (its objects stay) and deploy again:", $forget])
        else
          stop("this release is in the cluster but not in the state.";
            ["Import it and deploy again: \($run.engine) import \(.address | @sh) \($last.namespace)/\($last.name)"])
        end);

[imports, deletions, cluster_updates, subnets, addresses, addon_roles, own_access, node_groups,
 karpenter_pools, budgets, sizes, duplicates, release_deletions, interrupted_releases]
| reduce .[] as $finding ([]; if any(. == $finding) then . else . + [$finding] end) | .[]
