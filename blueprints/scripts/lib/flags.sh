# --- Flags ---

deploy_usage() {
  cat <<USAGE
Usage: $0 [flags]

Deploys $ENVIRONMENT: the infrastructure root, then the platform root.

  --yes                      Do not ask before applying.
  --plan                     Show the plans and change nothing.
  --only ROOT                Only infrastructure, or only platform.
  --allow-replace ADDRESS    Let a change that the guard stops go through. Repeatable.
  --rotate-keys              Replace the access keys of static identities.
  --expect-plan ROOT:DIGEST  Apply only the plan for which --plan printed this digest. Repeatable.
  --fail-on-change           With --plan, exit 3 if there is anything to apply.
USAGE
}

destroy_usage() {
  cat <<USAGE
Usage: $0 [flags]

Destroys $ENVIRONMENT: what controllers made, the platform root, then the infrastructure root.

  --yes            Do not ask for the environment's name.
  --only platform  Keep the cluster and the rest of the infrastructure root.
  --delete-data    Also delete what is in buckets, registries and volumes.
USAGE
}

bootstrap_usage() {
  cat <<USAGE
Usage: $0 [--yes] [ENVIRONMENT|ACCOUNT...]

Creates what an account needs before its first deploy. Without arguments it
prepares every account that your credentials reach.

  --yes  Do not ask before applying.
USAGE
}

# parse_flags SCRIPT [ARGUMENT...]
parse_flags() {
  local script=$1 flag
  shift
  while [ $# -gt 0 ]; do
    flag=$1
    shift
    case $flag in
      --only=* | --allow-replace=* | --expect-plan=*)
        set -- "${flag#*=}" "$@"
        flag=${flag%%=*}
        ;;
    esac
    case $script:$flag in
      *:-h | *:--help) "${script}_usage" && exit 0 ;;
      *:--yes) YES=true ;;
      deploy:--plan) PLAN_ONLY=true ;;
      deploy:--rotate-keys) ROTATE_KEYS=true ;;
      deploy:--fail-on-change) FAIL_ON_CHANGE=true ;;
      destroy:--delete-data) DELETE_DATA=true ;;
      deploy:--only | destroy:--only | deploy:--allow-replace | deploy:--expect-plan)
        set_flag "$script" "$flag" "${1-}"
        shift
        ;;
      bootstrap:[!-]*) SELECTED+=("$flag") ;;
      *) bad_usage "unknown argument $flag" ;;
    esac
  done
  if [ "$FAIL_ON_CHANGE" = true ] && applying; then bad_usage "--fail-on-change needs --plan"; fi
  if [ "$ROTATE_KEYS" = true ] && ! { applying && includes platform; }; then
    bad_usage "--rotate-keys cannot go with --plan or --only infrastructure"
  fi
}

set_flag() {
  case $1:$2:$3 in
    *:--only:platform | deploy:--only:infrastructure) ONLY=$3 ;;
    deploy:--only:*) bad_usage "--only takes infrastructure or platform" ;;
    destroy:--only:*) bad_usage "--only takes platform: the infrastructure cannot go before it" ;;
    *:--allow-replace:[!-]*.?*) ALLOWED+=("$3") ;;
    *:--allow-replace:*) bad_usage "--allow-replace takes a resource address, such as aws_s3_bucket.logs" ;;
    *:--expect-plan:infrastructure:?* | *:--expect-plan:platform:?*) EXPECTED+=("$3") ;;
    *) bad_usage "--expect-plan takes a digest as --plan prints it, such as infrastructure:3f9a..." ;;
  esac
}

applying() { [ "$PLAN_ONLY" = false ]; }
includes() { [ -z "$ONLY" ] || [ "$ONLY" = "$1" ]; }
