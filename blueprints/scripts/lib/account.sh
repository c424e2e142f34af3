# --- What an account needs and no state owns ---

# inspect_state_bucket NAME REGION prints missing, unused or used.
inspect_state_bucket() {
  local owner=''
  # A name made of the account id can be guessed, and must not turn out to be a stranger's.
  case $1 in *"$ACCOUNT"*) owner=$ACCOUNT ;; esac
  if try_aws s3api list-objects-v2 --bucket "$1" --region "$2" --prefix "$PROJECT/" --max-keys 1 \
    ${owner:+--expected-bucket-owner "$owner"} >"$WORK/listing.json" 2>"$WORK/failure.log"; then
    jq -r 'if .Contents then "used" else "unused" end' "$WORK/listing.json"
  elif grep -q NoSuchBucket "$WORK/failure.log"; then
    echo missing
  else
    indent <"$WORK/failure.log" >&2
    die "Cannot read the state bucket $1." \
      "Either you lack s3:ListBucket on it, or another account has taken the name: then set state.bucket in eksgen.yaml."
  fi
  rm -f "$WORK/failure.log"
}

state_bucket_call() { run_aws s3api "$3" --bucket "$1" --region "$2" "${@:4}"; }

# lacks NAME REGION SETTING ERROR
lacks() { [ "$(find_aws "$4" s3api "get-$3" --bucket "$1" --region "$2")" = null ]; }

# secure_state_bucket NAME REGION new|old adds the settings that are missing and
# replaces none. Versioning comes last, so that it marks a finished bucket.
secure_state_bucket() {
  if [ "$3" = new ] || lacks "$1" "$2" public-access-block NoSuchPublicAccessBlock; then
    state_bucket_call "$1" "$2" put-public-access-block --public-access-block-configuration \
      BlockPublicAcls=true,IgnorePublicAcls=true,BlockPublicPolicy=true,RestrictPublicBuckets=true
  fi
  if [ "$3" = new ] || lacks "$1" "$2" bucket-encryption ServerSideEncryptionConfigurationNotFound; then
    state_bucket_call "$1" "$2" put-bucket-encryption --server-side-encryption-configuration \
      '{"Rules": [{"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}}]}'
  fi
  if [ "$3" = new ] || lacks "$1" "$2" bucket-policy NoSuchBucketPolicy; then
    state_bucket_call "$1" "$2" put-bucket-policy --policy "$(jq -cn --arg arn "arn:$PARTITION:s3:::$1" '{
      Version: "2012-10-17",
      Statement: [{Sid: "TLSOnly", Effect: "Deny", Principal: "*", Action: "s3:*", Resource: [$arn, "\($arn)/*"],
        Condition: {Bool: {"aws:SecureTransport": "false"}}}]}')"
  fi
  state_bucket_call "$1" "$2" put-bucket-versioning --versioning-configuration Status=Enabled
} >/dev/null

# ensure_state_bucket NAME REGION
ensure_state_bucket() {
  local found
  found=$(inspect_state_bucket "$1" "$2")
  if [ "$found" = missing ] && ! applying; then
    note "The state bucket $1 does not exist yet. The first deploy creates it."
    NO_BACKEND=true
  elif [ "$found" = missing ]; then
    [ -z "${ENVIRONMENT-}" ] || confirm "Create the state bucket $1 in $2?"
    note "Creating the state bucket $1"
    if [ "$2" = us-east-1 ]; then
      state_bucket_call "$1" "$2" create-bucket >/dev/null
    else
      state_bucket_call "$1" "$2" create-bucket --create-bucket-configuration "LocationConstraint=$2" >/dev/null
    fi
    secure_state_bucket "$1" "$2" new
  elif [ "$found" = unused ] && applying; then
    case $(find_aws AccessDenied s3api get-bucket-versioning --bucket "$1" --region "$2") in
      *Enabled*) ;;
      null) warn "could not check that the state bucket $1 is versioned." ;;
      *)
        confirm "Make the state bucket $1 versioned, encrypted, private and TLS-only?"
        note "Securing the state bucket $1"
        secure_state_bucket "$1" "$2" old
        ;;
    esac
  fi
}

# ensure_lock_table NAME REGION
ensure_lock_table() {
  applying || return 0
  [ "$(find_aws ResourceNotFoundException dynamodb describe-table --table-name "$1" --region "$2")" = null ] || return 0
  note "Creating the lock table $1"
  find_aws ResourceInUseException dynamodb create-table --table-name "$1" --region "$2" --billing-mode PAY_PER_REQUEST \
    --attribute-definitions AttributeName=LockID,AttributeType=S --key-schema AttributeName=LockID,KeyType=HASH >/dev/null
  run_aws dynamodb wait table-exists --table-name "$1" --region "$2"
}

# ensure_service_linked_role SERVICE ROLE. A key policy cannot name a role that does not exist yet.
ensure_service_linked_role() {
  local errors
  applying || return 0
  errors=$(try_aws iam get-role --role-name "$2" 2>&1 >/dev/null) && return
  case $errors in
    *NoSuchEntity*)
      note "Creating the service-linked role $2"
      find_aws 'has been taken|EntityAlreadyExists' iam create-service-linked-role --aws-service-name "$1" >/dev/null
      ;;
    *) warn "could not check that the role $2 exists: $errors" ;;
  esac
}

start_bootstrap() {
  local wanted
  parse_flags bootstrap "$@"
  for wanted in ${SELECTED[@]+"${SELECTED[@]}"}; do
    is_one_of "$wanted" "${TARGETS[@]}" || bad_usage "$wanted is not one of: ${TARGETS[*]}"
  done
  start_run
  need_tools aws jq
  ENTERED=false
}

# enter_account ACCOUNT PARTITION REGION ROLE ENVIRONMENT... succeeds when the
# account is wanted and the credentials reach it.
enter_account() {
  local name named=false reason
  ACCOUNT=$1 PARTITION=$2 REGION=$3 ASSUME_ROLE=$4
  shift 4
  for name in "$ACCOUNT" "$@"; do
    if is_one_of "$name" ${SELECTED[@]+"${SELECTED[@]}"}; then named=true; fi
  done
  [ "$named" = true ] || [ -z "${SELECTED[*]-}" ] || return 1
  step "Account $ACCOUNT ($*)"
  rm -f "$WORK/role.until"
  choose_role
  if ! identify; then
    reason=$(sed '/^$/d' "$WORK/failure.log")
  elif [ "$(caller_account)" != "$ACCOUNT" ]; then
    reason="you are $CALLER"
  else
    ENTERED=true
    return
  fi
  [ "$named" = false ] || die "Cannot reach account $ACCOUNT: $reason" "Switch credentials (AWS_PROFILE) and run this again."
  note "Skipped: $reason"
  return 1
}

finish_bootstrap() {
  [ "$ENTERED" = true ] || die "Your credentials reach none of the project's accounts." "Switch credentials (AWS_PROFILE) and run this again."
  step "Done. Deploy with scripts/deploy-<environment>.sh"
}
