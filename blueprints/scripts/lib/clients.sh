# --- The aws and kubectl commands, as the environment's role ---

# take_role keeps a session of ASSUME_ROLE for the scripts' own calls. The
# engine keeps the caller's credentials and assumes the role by itself.
take_role() {
  local session
  ! still_fresh role || return 0
  session=$(aws --region "$REGION" --output json sts assume-role --role-arn "$ASSUME_ROLE" --role-session-name eksgen </dev/null) || return
  printf '%s' "$session" | jq -r '.Credentials
    | @sh "export AWS_ACCESS_KEY_ID=\(.AccessKeyId) AWS_SECRET_ACCESS_KEY=\(.SecretAccessKey) AWS_SESSION_TOKEN=\(.SessionToken)"' >"$WORK/role"
  keep_for 1800 role
}

try_aws() (
  if [ -n "$ASSUME_ROLE" ]; then
    take_role || exit
    unset AWS_CREDENTIAL_EXPIRATION AWS_SECURITY_TOKEN
    # shellcheck source=/dev/null
    . "$WORK/role"
  fi
  exec aws --region "$REGION" --output json "$@"
)

# find_aws PATTERN ARGUMENT... prints null when the call fails with an error
# that matches, and ends the run on any other.
find_aws() {
  local expected=$1 errors
  shift
  errors=$(mktemp "$WORK/aws.XXXXXX")
  try_aws "$@" 2>"$errors" && return
  if [ -n "$expected" ] && grep -Eq "$expected" "$errors"; then
    echo null
    return
  fi
  cp "$errors" "$WORK/failure.log"
  die "aws $1 $2 failed:" "$(sed '/^$/d' "$errors")"
}

run_aws() { find_aws '' "$@"; }

# describe_cluster prints the live cluster, or null, and points kube at it.
describe_cluster() {
  local found
  found=$(find_aws ResourceNotFoundException eks describe-cluster --name "$CLUSTER") || return
  printf '%s' "$found" | jq .cluster | tee "$WORK/cluster.json"
}

# A token lasts 15 minutes, and fetching one for each call would triple its cost.
write_kubeconfig() {
  local token
  [ -s "$WORK/cluster.json" ] || describe_cluster >/dev/null
  if ! jq -e .endpoint "$WORK/cluster.json" >/dev/null; then
    echo "The cluster $CLUSTER has no endpoint." >&2
    return 1
  fi
  token=$(try_aws eks get-token --cluster-name "$CLUSTER" </dev/null) || return
  printf '%s' "$token" | jq --slurpfile cluster "$WORK/cluster.json" '{
    apiVersion: "v1", kind: "Config", "current-context": "eks",
    contexts: [{name: "eks", context: {cluster: "eks", user: "eks"}}],
    clusters: [{name: "eks", cluster: ($cluster[0] | {server: .endpoint, "certificate-authority-data": .certificateAuthority.data})}],
    users: [{name: "eks", user: {token: .status.token}}]}' >"$WORK/kubeconfig"
  keep_for 300 kubeconfig
}

kube() {
  still_fresh kubeconfig || write_kubeconfig || return
  kubectl --kubeconfig "$WORK/kubeconfig" --cache-dir "$WORK/kubectl" --request-timeout 60s "$@"
}

api_answers() { kube get --request-timeout 10s --raw /api/v1/namespaces/kube-system >/dev/null; }
