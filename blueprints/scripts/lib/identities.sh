# --- Components' identities: static keys, and pods that hold old credentials ---

# each_identity MODE STEP calls STEP with the words of each entry of IDENTITIES that has
# the mode, or any: MODE COMPONENT NAMESPACE SERVICE-ACCOUNT [ROLE | USER SECRET].
each_identity() {
  local entry
  for entry in ${IDENTITIES[@]+"${IDENTITIES[@]}"}; do
    # shellcheck disable=SC2086 # the words are names, without spaces or wildcards
    if is_one_of "$1" any "${entry%% *}"; then "$2" $entry; fi
  done
}

# deploy_platform is deploy_root with static keys. Helm waits for some pods that need
# theirs, so a key whose namespace this apply makes is delivered while the apply runs.
deploy_platform() {
  review_plan platform
  applying || return 0
  if has_changes platform; then confirm "Apply this plan to the platform root of $ENVIRONMENT?"; fi
  each_identity static deliver_key_now
  each_identity static deliver_key_when_due &
  if has_changes platform; then apply_plan platform; fi
  wait $!
}

namespace_exists() { kube get namespace "$1" >/dev/null 2>&1; }

deliver_key_now() { if namespace_exists "$3"; then deliver_key "$@"; fi; }

deliver_key_when_due() {
  [ ! -e "$WORK/$2.delivered" ] || return 0
  while has_changes platform && [ -e "$WORK/platform.plan" ] && ! namespace_exists "$3"; do sleep "$POLL_SECONDS"; done
  # Without it, the run has ended.
  [ ! -d "$WORK" ] || deliver_key "$@"
}

# key_in_use NAMESPACE SECRET prints the id of the key, which is no secret.
key_in_use() { kube get secret --namespace "$1" "$2" --ignore-not-found -o json | jq -r '.data.AWS_ACCESS_KEY_ID // empty | @base64d'; }

# other_keys USER [KEY-ID]
other_keys() {
  run_aws iam list-access-keys --user-name "$1" | jq -r --arg kept "${2-}" '.AccessKeyMetadata[].AccessKeyId | select(. != $kept)'
}

# delete_keys USER [KEY-ID...]
delete_keys() {
  local key
  for key in "${@:2}"; do
    run_aws iam delete-access-key --user-name "$1" --access-key-id "$key" >/dev/null
  done
}

deliver_key() {
  local component=$2 namespace=$3 user=$5 secret=$6 current keys
  : >"$WORK/$component.delivered"
  current=$(key_in_use "$namespace" "$secret")
  keys=$(run_aws iam list-access-keys --user-name "$user" | jq -c '.AccessKeyMetadata')
  if [ "$ROTATE_KEYS" = false ] &&
    printf '%s' "$keys" | jq -e --arg id "$current" 'any(.AccessKeyId == $id and .Status == "Active")' >/dev/null; then
    return 0
  fi
  step "Putting a new access key for $component into the Secret $namespace/$secret"
  # IAM allows two keys, and the one in use has to last until its pods are replaced.
  # shellcheck disable=SC2046
  delete_keys "$user" $(printf '%s' "$keys" | jq -r --arg id "$current" 'select(length > 1) | .[].AccessKeyId | select(. != $id)')
  run_aws iam create-access-key --user-name "$user" | jq --arg name "$secret" --arg component "$component" '.AccessKey | {
    apiVersion: "v1", kind: "Secret", metadata: {name: $name, labels: {"eksgen/static-keys": $component}},
    data: {AWS_ACCESS_KEY_ID: (.AccessKeyId | @base64), AWS_SECRET_ACCESS_KEY: (.SecretAccessKey | @base64)}}' | put_object "$namespace" ||
    die "The access key of $component could not be stored." "Run this again: it makes another, and deletes that one."
}

# put_object NAMESPACE applies standard input. On the server, so that no annotation holds a copy of it.
put_object() { kube apply --namespace "$1" --server-side --force-conflicts --field-manager eksgen --filename - >/dev/null; }

# workloads_of NAMESPACE SERVICE-ACCOUNT CONDITION [SECRET] lists those that use the account or the Secret.
# Elasticsearch's operator restarts its nodes itself, in a safe order.
workloads_of() {
  kube get deployments,statefulsets,daemonsets --namespace "$1" -o json | jq -r --arg account "$2" --arg secret "${4-}" '.items[]
    | select(.spec.template.spec | (.serviceAccountName // "default") == $account or ($secret != "" and any(..; . == $secret)))
    | select(all(.metadata.ownerReferences[]?; .kind != "Elasticsearch"))
    | select('"$3"') | "\(.kind | ascii_downcase)/\(.metadata.name)"'
}

# A pod gets its credentials when it is made. The ConfigMap remembers what the running ones were given.
restart_stale_pods() {
  kube get configmap --namespace kube-system eksgen-identities --ignore-not-found -o json | jq -sS '.[0].data // {}' >"$WORK/identities.before"
  : >"$WORK/identities"
  each_identity any restart_if_stale
  jq -RnS '[inputs | split("=") | {(.[0]): (.[1:] | join("="))}] | add // {}' "$WORK/identities" >"$WORK/identities.after"
  [ "$(cat "$WORK/identities.before")" != "$(cat "$WORK/identities.after")" ] || return 0
  jq '{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "eksgen-identities"}, data: .}' "$WORK/identities.after" | put_object kube-system
}

restart_if_stale() {
  local now="$1 ${5-}" before workloads workload
  # A template with this annotation has changed with the mode, but knows nothing of a new key.
  local condition='.spec.template.metadata.annotations["eksgen/identity"] == null'
  before=$(jq -r --arg component "$2" '.[$component] // empty' "$WORK/identities.before")
  if [ "$1" = static ]; then
    now="$now $(key_in_use "$3" "$6" | sha256)" condition=true before=${before:-unknown}
  fi
  printf '%s=%s\n' "$2" "$now" >>"$WORK/identities"
  [ "${before:-$now}" != "$now" ] || return 0
  workloads=$(workloads_of "$3" "$4" "$condition" "${6-}")
  for workload in $workloads; do
    step "Restarting $3/$workload, whose credentials have changed"
    kube rollout restart --namespace "$3" "$workload" >/dev/null
    echo "$2 $3 $workload" >>"$WORK/restarted"
  done
}

# retire_credentials runs last, when no pod needs the old ones any more.
retire_credentials() {
  local component namespace workload
  touch "$WORK/restarted"
  while read -r component namespace workload <&3; do
    lacks_secrets "$component" || wait_for_object "$component" 600 "$namespace" "$workload"
  done 3<"$WORK/restarted"
  each_identity static retire_old_keys
  delete_key_secrets "$(each_identity static print_key_secret)"
}

print_key_secret() { echo "$3/$6"; }

retire_old_keys() {
  local current old
  current=$(key_in_use "$3" "$6")
  old=$(other_keys "$5" "$current")
  [ -n "$old" ] || return 0
  step "Deleting the old access key of $2"
  # shellcheck disable=SC2086
  delete_keys "$5" $old
}

# delete_key_secrets KEPT, which has a line for each.
delete_key_secrets() {
  kube get secrets --all-namespaces --selector eksgen/static-keys -o json |
    query '.items[] | select(qualified | IN($kept | split("\n")[]) | not)' --arg kept "$1" | each_object delete | indent
}

# revoke_keys leaves no key valid once the pods that held it are gone.
revoke_keys() {
  local user keys
  for user in $(from_state infrastructure 'objects | select(.type == "aws_iam_user" and (.address | startswith("aws_iam_user.workload_"))) | .attributes.name'); do
    keys=$(find_aws NoSuchEntity iam list-access-keys --user-name "$user" | jq -r '.AccessKeyMetadata[]?.AccessKeyId')
    # shellcheck disable=SC2086
    delete_keys "$user" $keys
  done
  [ "$REACHABLE" = true ] && ! includes infrastructure || return 0
  delete_key_secrets ''
  kube delete configmap --namespace kube-system eksgen-identities --ignore-not-found >/dev/null
}
