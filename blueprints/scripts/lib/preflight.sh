# --- Checks before any change ---

check_tools() { need_tools "$ENGINE" aws kubectl jq; }

# choose_role lets EKSGEN_ASSUME_ROLE replace the spec's role, or switch it off when empty.
choose_role() {
  [ -n "$ASSUME_ROLE" ] || return 0
  ASSUME_ROLE=${EKSGEN_ASSUME_ROLE-$ASSUME_ROLE}
  export TF_VAR_assume_role=$ASSUME_ROLE
}

# identify sets CALLER, or fails with the reason in failure.log.
identify() {
  CALLER=$(try_aws sts get-caller-identity 2>"$WORK/failure.log" | jq -r .Arn) || return
  rm -f "$WORK/failure.log"
}

caller_account() { printf '%s\n' "$CALLER" | cut -d: -f5; }

check_account() {
  step "Checking access to account $ACCOUNT"
  choose_role
  if ! identify; then
    indent <"$WORK/failure.log" >&2
    [ -z "$ASSUME_ROLE" ] || die "Could not assume $ASSUME_ROLE." \
      "Sign in as someone it trusts. If you already are that role, set EKSGEN_ASSUME_ROLE to nothing."
    die "AWS did not accept your credentials." "Sign in (aws sso login, or set AWS_PROFILE) and run this again."
  fi
  [ "$(caller_account)" = "$ACCOUNT" ] || die "$ENVIRONMENT lives in account $ACCOUNT, but you are $CALLER." \
    "Switch credentials (AWS_PROFILE), or correct account in eksgen.yaml and run eksgen generate."
  note "You are $CALLER"
}

check_admin() {
  applying || return 0
  query 'any($ARGS.positional[]; principal == ($caller | principal))' -ne --arg caller "$CALLER" --args ${ADMINS[@]+"${ADMINS[@]}"} >/dev/null ||
    die "$CALLER is not a cluster admin of $ENVIRONMENT, so Kubernetes would refuse it." \
      "Run this as one of: ${ADMINS[*]-}" \
      "Or add yourself under access in eksgen.yaml with role: cluster-admin, and run eksgen generate."
}

# Sessions that come from a profile are renewed as they run out. One that was
# pasted into the environment or the credentials file is not.
check_credentials() {
  local minutes=${EKSGEN_CREDENTIAL_MINUTES:-45} expiry=${AWS_CREDENTIAL_EXPIRATION:-${AWS_SESSION_EXPIRATION:-}} left=''
  applying || return 0
  if [ -n "${AWS_ACCESS_KEY_ID:-}" ]; then
    [ -n "${AWS_SESSION_TOKEN:-}" ] || return 0
    left=$(TZ=UTC jq -rn --arg expiry "$expiry" '$expiry
      | capture("^(?<time>[0-9-]{10}T[0-9:]{8})[.0-9]*(Z|(?<sign>[+-])(?<h>[0-9]{2}):?(?<m>[0-9]{2}))$")
      | (if .sign then ((.h | tonumber) * 3600 + (.m | tonumber) * 60) * (if .sign == "-" then -1 else 1 end) else 0 end) as $offset
      | ((.time + "Z" | fromdate) - $offset - now) / 60 | floor')
  elif ! aws configure export-credentials 2>/dev/null | jq -en 'input | .SessionToken and (.Expiration | not)' >/dev/null 2>&1; then
    return 0
  fi
  if [ -z "$left" ]; then
    warn "your session cannot be renewed and its expiry is unknown. It needs to last $minutes minutes."
  elif [ "$left" -lt "$minutes" ]; then
    die "Your credentials expire at $expiry and cannot be renewed, so an apply could end unable to save its state." \
      "Get a session of $minutes minutes or more, or use a profile that renews itself (AWS_PROFILE)." \
      "For a change that you know is short, lower EKSGEN_CREDENTIAL_MINUTES."
  fi
}

# check_unsaved_state ROOT...
check_unsaved_state() {
  local root file
  for root; do
    file=$(root_dir "$root")/errored.tfstate
    [ ! -e "$file" ] || die "$file holds state that an apply could not save. Going on would lose track of what it made." \
      "Save it:        $(engine_hint "$root") state push errored.tfstate" \
      "Then remove it: rm $(printf %q "$file")" \
      "Do not add -force, and do not copy it into the bucket: both skip the checks that protect newer state."
  done
}

check_generated() {
  have_eksgen || return 0
  step "Checking that the generated files match eksgen.yaml"
  "$EKSGEN" -C "$PROJECT_DIR" check || die "eksgen check failed." "Deal with what it reports (usually by eksgen generate) and run this again."
}

run_doctor() {
  local status=0
  have_eksgen || return 0
  step "Checking the account before the first deploy"
  "$EKSGEN" -C "$PROJECT_DIR" doctor "$ENVIRONMENT" || status=$?
  [ "$status" -ne 1 ] || die "eksgen doctor found something that would fail the apply." \
    "Deal with it and run this again. To deploy without eksgen's checks, set EKSGEN_BIN to nothing."
  [ "$status" -eq 0 ] || warn "eksgen doctor could not run, so the account is not checked."
}
