# --- The plan guard, and the look-ups that answer its questions ---

# judge ROOT runs the guard's program with the facts gathered so far.
judge() {
  local run
  run=$(jq -n --arg caller "$CALLER" --arg environment "${ENVIRONMENT-}" --arg engine "$(engine_hint "$1")" \
    '$ARGS.named + {allow: $ARGS.positional}' --args ${ALLOWED[@]+"${ALLOWED[@]}"})
  query "$(guard_program)" -c --argjson kinds "$(resource_kinds)" --argjson run "$run" \
    --slurpfile facts "$WORK/facts.json" "$WORK/$1.plan.json" >"$WORK/$1.findings.json"
}

# findings ROOT FILTER
findings() { jq -r "$2" "$WORK/$1.findings.json"; }

# guard ROOT ends the run if the plan must not be applied.
guard() {
  local question topic type name
  step "Guarding the $1 plan"
  : >"$WORK/facts.json"
  judge "$1"
  findings "$1" '.ask // empty' >"$WORK/questions"
  while IFS= read -r question <&3; do
    read -r topic type name <<<"$question"
    "look_up_$topic" "$type" "$name" >"$WORK/answer.json"
    jq --arg question "$question" '{($question): .}' "$WORK/answer.json" >>"$WORK/facts.json"
  done 3<"$WORK/questions"
  judge "$1"
  [ -z "$(findings "$1" '.ask // empty')" ] || die "The guard could not look up: $(findings "$1" '.ask // empty')"
  findings "$1" '.note // empty' | indent
  [ -n "$(findings "$1" '.stop // empty')" ] || return 0
  findings "$1" 'select(.stop) | "\nStop: \(.stop)", "  \(.fix[])"' >&2
  die "The guard stopped the $1 plan, and none of it was applied."
}

# look_up_existing TYPE NAME prints what the account calls it, or null.
look_up_existing() {
  case $1 in
    aws_eks_cluster)
      find_aws ResourceNotFoundException eks describe-cluster --name "$2" | jq .cluster.name
      ;;
    aws_vpc)
      run_aws ec2 describe-vpcs --filters "Name=tag:eksgen:project,Values=$PROJECT" "Name=tag:eksgen:environment,Values=$ENVIRONMENT" |
        jq --slurpfile state "$WORK/infrastructure.state.json" '[.Vpcs[].VpcId] - [$state[0].resources[]?.instances[].attributes.id] | .[0]'
      ;;
    aws_ecr_repository)
      [ -s "$WORK/registries.json" ] || run_aws ecr describe-repositories >"$WORK/registries.json"
      jq --arg name "$2" '[.repositories[].repositoryName | select(. == $name)][0]' "$WORK/registries.json"
      ;;
    aws_cloudwatch_log_group)
      run_aws logs describe-log-groups ${2:+--log-group-name-prefix "$2"} |
        jq --arg name "$2" '[.logGroups[].logGroupName | select(. == $name)][0]'
      ;;
  esac
}

# look_up_budgets lists the budgets that allow no eviction, each with the node
# groups that run its pods, or prints null when the cluster cannot be read.
look_up_budgets() {
  if ! api_answers 2>/dev/null || ! kube get poddisruptionbudgets --all-namespaces -o json >"$WORK/budgets.json"; then
    echo null
    return
  fi
  jq '[.items[] | select(.status.disruptionsAllowed == 0 and .status.expectedPods > 0)]' "$WORK/budgets.json" >"$WORK/blocking.json"
  if jq -e 'length == 0' "$WORK/blocking.json" >/dev/null; then
    echo '[]'
    return
  fi
  kube get pods,nodes --all-namespaces -o json | query '
    def matches($selector): (.metadata.labels // {}) as $labels
      | all($selector.matchLabels // {} | to_entries[]; $labels[.key] == .value)
        and all($selector.matchExpressions[]?; $labels[.key] as $value
          | {In: any(.values[]?; . == $value), NotIn: all(.values[]?; . != $value), Exists: ($value != null), DoesNotExist: ($value == null)}[.operator]);
    .items as $items
    | ([$items[] | select(.kind == "Node") | {(.metadata.name): .metadata.labels["eks.amazonaws.com/nodegroup"]}] | add // {}) as $group_of
    | $budgets[0] | map(. as $budget
      | [$items[] | select(.kind == "Pod" and .metadata.namespace == $budget.metadata.namespace and matches($budget.spec.selector))] as $pods
      | {name: qualified, groups: (if $pods == [] then null else [$group_of[$pods[].spec.nodeName // ""]] | unique end)})
  ' --slurpfile budgets "$WORK/blocking.json"
}

# look_up_holdings lists the CRDs and claims that an uninstall could take with
# it. A claim that names no release counts for every release in its namespace.
look_up_holdings() {
  kube get customresourcedefinitions,persistentvolumeclaims --all-namespaces -o json | jq '[.items[]
    | .metadata as $meta | $meta.annotations["meta.helm.sh/release-name"] as $release
    | if .kind == "PersistentVolumeClaim" then
        {what: "the claim \($meta.name)", namespace: $meta.namespace,
         release: ($release // $meta.labels["app.kubernetes.io/instance"] // $meta.labels.release)}
      else
        select($release) | {what: "the CRD \($meta.name)", namespace: $meta.annotations["meta.helm.sh/release-namespace"], release: $release}
      end]'
}

# look_up_releases reads the labels of Helm's records, never their contents.
look_up_releases() {
  kube get secrets --all-namespaces --selector owner=helm --no-headers --show-labels --ignore-not-found | jq -Rn '[inputs
    | [splits(" +")] | (.[-1] | split(",") | map(split("=") | {(.[0]): .[1]}) | add) as $labels
    | {namespace: .[0], name: $labels.name, status: $labels.status, revision: ($labels.version // "0" | tonumber)}]'
}
