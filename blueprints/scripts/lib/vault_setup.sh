# --- Setting Vault up. Each step reads first, and writes only what differs. ---

# set_up_vault ['APPLICATION NAMESPACE SERVICE-ACCOUNT PATH...']...
set_up_vault() { (set +x; configure_vault "$@"); }

configure_vault() {
  local ADMIN_TOKEN application
  step "Setting up Vault"
  ADMIN_TOKEN=$(find_aws ResourceNotFoundException secretsmanager get-secret-value --secret-id "$VAULT_KEYS" |
    jq -r '.SecretString | fromjson? | .root_token? // empty')
  [ -n "$ADMIN_TOKEN" ] || die_without_vault_keys "Vault is initialised, but the secret $VAULT_KEYS holds no token for it."
  vault_ensure sys/auth/kubernetes '{"type": "kubernetes"}'
  vault_ensure auth/kubernetes/config '{"kubernetes_host": "https://kubernetes.default.svc"}'
  vault_ensure sys/mounts/secret '{"type": "kv", "options": {"version": "2"}}'
  for application; do
    # shellcheck disable=SC2086 # the words are names, without spaces or wildcards
    admit_to_vault $application
  done
  prune_vault auth/kubernetes/role "$@"
  prune_vault sys/policies/acl "$@"
  [ ! -s "$WORK/vault.empty" ] || explain_empty_secrets
}

# as_vault_admin BODY ARGUMENT... The token goes over standard input: a command line would reach the cluster's audit log.
as_vault_admin() {
  printf '%s\n%s' "$ADMIN_TOKEN" "$1" |
    in_vault "$(cat "$WORK/vault.pod")" sh -c 'read -r VAULT_TOKEN && export VAULT_TOKEN && exec vault "$@"' sh "${@:2}" 2>"$WORK/vault.log"
}

vault_failed() {
  ! grep -q 'permission denied' "$WORK/vault.log" || die_without_vault_keys "Vault refuses the token in the secret $VAULT_KEYS."
  die "Vault could not $1:" "$(sed '/^$/d' "$WORK/vault.log")"
}

# vault_read PATH [PARAMETER] prints its data, or null. A KV store that is upgrading has only just been made.
vault_read() {
  as_vault_admin '' read -format=json "$@" | jq -c .data && return
  grep -Eq 'No value found|No auth engine|No secret engine mount|pgrad(e|ing) from non-versioned' "$WORK/vault.log" || vault_failed "read $1"
  echo null
}

# vault_ensure PATH JSON
vault_ensure() {
  local current
  current=$(vault_read "$1")
  ! jq -en --argjson current "$current" --argjson wanted "$2" '$wanted | to_entries | all(.value == $current[.key])' >/dev/null || return 0
  note "Writing $1"
  as_vault_admin "$2" write "$1" - >/dev/null || vault_failed "write $1"
}

# admit_to_vault APPLICATION NAMESPACE SERVICE-ACCOUNT PATH...
admit_to_vault() {
  local name=eksgen-$1 path stored
  vault_ensure "sys/policies/acl/$name" "$(jq -n '{policy: ($ARGS.positional
    | map("path \"secret/data/\(.)\" { capabilities = [\"read\"] }\n") | add)}' --args "${@:4}")"
  vault_ensure "auth/kubernetes/role/$name" "$(jq -n --arg name "$name" --arg namespace "$2" --arg account "$3" '{
    bound_service_account_namespaces: [$namespace], bound_service_account_names: [$account],
    audience: "vault", token_policies: [$name], token_ttl: 3600}')"
  # The agent checks Vault's certificate against a Secret in its pod's own namespace.
  kube get secret --namespace "$VAULT_HOME" vault-tls -o json |
    jq '{apiVersion, kind, metadata: {name: "vault-ca"}, data: (.data | {"ca.crt"})}' | put_object "$2"
  for path in "${@:4}"; do
    # Metadata tells whether there is a value without showing it.
    stored=$(vault_read "secret/metadata/$path" | jq '.versions[.current_version | tostring]
      | . != null and (.destroyed | not) and (.deletion_time == "" or .deletion_time > (now | todate))')
    [ "$stored" = true ] || echo "$1 $path" >>"$WORK/vault.empty"
  done
}

# prune_vault FOLDER [APPLICATION...] deletes what eksgen made there for applications that no longer read secrets.
prune_vault() {
  local names name
  names=$(vault_read "$1" list=true | jq -r '(.keys // []) - ($ARGS.positional | map("eksgen-" + split(" ")[0]))
    | .[] | select(startswith("eksgen-"))' --args "${@:2}")
  for name in $names; do
    note "Deleting $1/$name"
    as_vault_admin '' delete "$1/$name" >/dev/null || vault_failed "delete $1/$name"
  done
}

explain_empty_secrets() {
  step "These secrets are still empty, and their applications start once they are filled"
  sed 's|\(.*\) \(.*\)|secret/\2, for \1|' "$WORK/vault.empty" | indent
  note "To fill one: kubectl --namespace $VAULT_HOME exec -it vault-0 -- sh"
  note "             vault login    # with root_token from the secret $VAULT_KEYS in Secrets Manager"
  note "             vault kv put secret/PATH KEY=VALUE"
}

# lacks_secrets APPLICATION says that waiting for its pods would be in vain.
lacks_secrets() { grep -qs "^$1 " "$WORK/vault.empty"; }

# once_it_has_secrets GATE APPLICATION [ARGUMENT...]
once_it_has_secrets() { lacks_secrets "$2" || "$@"; }
