#!/usr/bin/env bash
# Creates what each account needs before its first deploy. It is safe to run again. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=logging
ENGINE=terraform
TARGETS=(123456789012 dev sit prod)

start_bootstrap "$@"

if enter_account 123456789012 aws eu-west-2 '' dev sit prod; then
  ensure_state_bucket logging-tfstate eu-west-2
  ensure_lock_table logging-locks eu-west-2
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
fi

finish_bootstrap
