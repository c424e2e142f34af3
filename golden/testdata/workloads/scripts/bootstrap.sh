#!/usr/bin/env bash
# Creates what each account needs before its first deploy. It is safe to run again. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=works
ENGINE=tofu
TARGETS=(123456789012 dev)

start_bootstrap "$@"

if enter_account 123456789012 aws eu-west-1 '' dev; then
  ensure_state_bucket works-tfstate-123456789012-eu-west-1 eu-west-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
fi

finish_bootstrap
