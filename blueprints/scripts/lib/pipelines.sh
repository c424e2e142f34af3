# --- The roles for CI ---

# ensure_github_provider HOST AUDIENCE. An account has one such provider, which other projects may use too.
ensure_github_provider() {
  local arn=arn:$PARTITION:iam::$ACCOUNT:oidc-provider/$1 found
  found=$(find_aws NoSuchEntity iam get-open-id-connect-provider --open-id-connect-provider-arn "$arn")
  if [ "$found" = null ]; then
    note "Creating the OIDC provider for $1"
    find_aws EntityAlreadyExists iam create-open-id-connect-provider --url "https://$1" --client-id-list "$2" >/dev/null
  elif ! printf '%s' "$found" | jq -e --arg audience "$2" 'any(.ClientIDList[]; . == $audience)' >/dev/null; then
    note "Adding the audience $2 to the OIDC provider for $1"
    run_aws iam add-client-id-to-open-id-connect-provider --open-id-connect-provider-arn "$arn" --client-id "$2" >/dev/null
  fi
}

deploy_ci_roles() {
  need_tools "$ENGINE"
  check_unsaved_state bootstrap
  open_root bootstrap
  deploy_root bootstrap
}

# check_ci_role NAME. EKS would refuse an access entry for a missing role, once the control plane is built.
check_ci_role() {
  applying || return 0
  [ "$(find_aws NoSuchEntity iam get-role --role-name "$1")" != null ] ||
    die "The role $1 for CI does not exist yet." "Run scripts/bootstrap.sh $ENVIRONMENT, then this again."
}
