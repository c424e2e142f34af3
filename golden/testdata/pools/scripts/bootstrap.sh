#!/usr/bin/env bash
# Creates what each account needs before its first deploy. It is safe to run again. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=pools
ENGINE=terraform
TARGETS=(012345678901 prod)

start_bootstrap "$@"

if enter_account 012345678901 aws us-west-2 '' prod; then
  ensure_state_bucket pools-state us-east-1
  ensure_lock_table pools-locks us-east-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
fi

finish_bootstrap
