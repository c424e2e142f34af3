# --- Starting Vault. Its keys pass only through pipes and the memory of a subshell. ---

# start_vault NAMESPACE SECONDS SECRET leaves Vault up to date, initialised and unsealed.
start_vault() {
  VAULT_HOME=$1 VAULT_KEYS=$3
  wait_until "Vault's pods to be up to date" "$2" replace_outdated_vault diagnose_vault
  wait_until "Vault to answer" "$2" vault_answers diagnose_vault
  if [ -e "$WORK/vault.new" ]; then
    prove_vault_keys_writable
    initialise_vault
  fi
  collect_parked_vault_keys
  wait_until "Vault to unseal and elect a leader" "$2" vault_serves diagnose_vault
}

# in_vault POD COMMAND...
in_vault() { kube exec --request-timeout 0 --stdin --namespace "$VAULT_HOME" "$1" --container vault -- "${@:2}"; }

vault_servers() {
  kube get statefulset --namespace "$VAULT_HOME" vault -o json | jq -r '"vault-\(range(.spec.replicas))"'
}

# It prints nothing for a server that does not answer. A sealed one answers, and exits 2.
vault_status() { in_vault "$1" vault status -format=json </dev/null 2>/dev/null || true; }

diagnose_vault() {
  local pod
  diagnose_pods "$VAULT_HOME"
  for pod in $(vault_servers); do
    echo "The log of $pod ends:"
    kube logs --namespace "$VAULT_HOME" "$pod" --container vault --tail 5 2>&1 | indent || true
  done
}

# The chart leaves old pods running, as a leader must not be newer than its standbys.
# Each call replaces one: those that are down, then the standbys, and the leader last.
replace_outdated_vault() {
  local next
  next=$(kube get statefulsets,pods --namespace "$VAULT_HOME" --selector app.kubernetes.io/name=vault -o json | query '
    (.items[] | select(.kind == "StatefulSet")) as $set | [.items[] | select(.kind == "Pod")] as $pods
    | ($pods | map(select(.metadata.labels["controller-revision-hash"] != $set.status.updateRevision))
       | sort_by(holds("Ready"), .metadata.labels["vault-active"] == "true")[0]) as $next
    | if $set.status.observedGeneration != $set.metadata.generation or any($pods[]; .metadata.deletionTimestamp) then "wait"
      elif $next == null then empty
      elif ($next | holds("Ready")) and ($pods | map(select(holds("Ready"))) | length) < $set.spec.replicas then "wait"
      else $next.metadata.name end') || return
  case $next in
    '') return 0 ;;
    wait) echo "Not every server is back yet" ;;
    *) kube delete pod --namespace "$VAULT_HOME" "$next" --wait=false ;;
  esac
  return 1
}

# Vault is new only if every server says so: one that has lost its volume says so too.
vault_answers() {
  local pods pod silent=''
  pods=$(vault_servers) || return
  for pod in $pods; do
    case $(vault_status "$pod" | jq .initialized) in
      true) return 0 ;;
      false) ;;
      *) silent="$silent $pod" ;;
    esac
  done
  [ -z "$silent" ] || { echo "No answer from$silent" && return 1; }
  : >"$WORK/vault.new"
}

vault_serves() {
  local pod
  for pod in $(vault_servers); do
    if [ "$(vault_status "$pod" | jq '.sealed == false and .leader_address > ""')" = true ]; then
      echo "$pod" >"$WORK/vault.pod"
      return 0
    fi
  done
  echo "No server is unsealed and knows a leader"
  return 1
}

# The trial has a stage of its own, so that it never displaces the keys of an earlier Vault.
prove_vault_keys_writable() {
  local found
  step "Checking that Vault's keys can be stored in the secret $VAULT_KEYS"
  found=$(find_aws ResourceNotFoundException secretsmanager describe-secret --secret-id "$VAULT_KEYS" | jq -r 'if .DeletedDate then "deleted" else type end')
  case $found in
    deleted) run_aws secretsmanager restore-secret --secret-id "$VAULT_KEYS" >/dev/null ;;
    null) run_aws secretsmanager create-secret --name "$VAULT_KEYS" --secret-string '{}' --description "Recovery keys and root token of Vault in $CLUSTER" \
      --tags "Key=eksgen:project,Value=$PROJECT" "Key=eksgen:environment,Value=$ENVIRONMENT" >/dev/null ;;
  esac
  run_aws secretsmanager put-secret-value --secret-id "$VAULT_KEYS" --secret-string '{}' --version-stages eksgen-trial >/dev/null
  run_aws secretsmanager get-secret-value --secret-id "$VAULT_KEYS" --version-stage eksgen-trial >/dev/null
}

store_vault_keys() { try_aws secretsmanager put-secret-value --secret-id "$VAULT_KEYS" --secret-string file:///dev/stdin >/dev/null; }

park_vault_keys() {
  jq -Rs '{apiVersion: "v1", kind: "Secret", metadata: {name: "vault-parked-keys"}, data: {keys: @base64}}' | put_object "$VAULT_HOME"
}

# Vault shows its keys once, so neither an error nor a signal may end this before they are safe.
initialise_vault() (
  set +ex
  trap '' HUP INT TERM PIPE
  step "Initialising Vault"
  keys=$(in_vault vault-0 env VAULT_CLIENT_TIMEOUT=300s vault operator init -format=json </dev/null) || [ -n "$keys" ] ||
    die "Vault could not be initialised." "Deal with the error above and run this again."
  for attempt in $(seq 180); do
    if printf '%s' "$keys" | store_vault_keys; then
      note "Its recovery keys and root token are in the secret $VAULT_KEYS."
      exit 0
    fi
    printf '%s' "$keys" | park_vault_keys &&
      die "Secrets Manager refused Vault's keys. They are safe in the Kubernetes Secret $VAULT_HOME/vault-parked-keys." \
        "Deal with the error above and run this again, which moves them."
    warn "Vault's keys exist only in this process. Do not kill it: restore its access to AWS or to the cluster (attempt $attempt of 180)."
    sleep "$POLL_SECONDS"
  done
  die_without_vault_keys "Vault's keys could not be stored anywhere."
)

collect_parked_vault_keys() {
  local parked
  parked=$(kube get secret --namespace "$VAULT_HOME" vault-parked-keys --ignore-not-found -o name)
  [ -n "$parked" ] || return 0
  step "Moving Vault's keys to the secret $VAULT_KEYS"
  kube get --namespace "$VAULT_HOME" "$parked" -o json | jq -j '.data.keys | @base64d' | store_vault_keys ||
    die "Secrets Manager refused Vault's keys. They stay in $VAULT_HOME/$parked."
  kube delete --namespace "$VAULT_HOME" "$parked" >/dev/null
}

die_without_vault_keys() {
  die "$1" "If you have a token that may manage auth methods, mounts and policies, put it under root_token in the JSON of the secret $VAULT_KEYS." \
    "Only if Vault holds nothing yet, start it afresh: kubectl --namespace $VAULT_HOME delete pvc,pods --selector app.kubernetes.io/name=vault" \
    "Then run this again."
}

# report_vault_keys SECRET. No state owns it, and a backup of Vault is of no use without it.
report_vault_keys() {
  [ "$(find_aws ResourceNotFoundException secretsmanager describe-secret --secret-id "$1" | jq '. != null and .DeletedDate == null')" = true ] || return 0
  note "the secret $1 with Vault's recovery keys; to delete it: aws secretsmanager delete-secret --region $REGION --secret-id $1"
}
