#!/usr/bin/env bash
# Creates what each account needs before its first deploy. It is safe to run again. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=agency
ENGINE=tofu
TARGETS=(123456789012 gov)

start_bootstrap "$@"

if enter_account 123456789012 aws-us-gov us-gov-west-1 arn:aws-us-gov:iam::123456789012:role/deployer gov; then
  ensure_state_bucket agency-tfstate-123456789012-us-gov-west-1 us-gov-west-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
fi

finish_bootstrap
