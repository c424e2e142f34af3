#!/usr/bin/env bash
# Creates what each account needs before its first deploy. It is safe to run again. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=acme
ENGINE=tofu
TARGETS=(111111111111 dev 222222222222 staging 333333333333 prod)

start_bootstrap "$@"

if enter_account 111111111111 aws eu-west-1 arn:aws:iam::111111111111:role/platform/deployer dev; then
  ensure_state_bucket acme-tfstate-111111111111-eu-west-1 eu-west-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  ensure_service_linked_role spot.amazonaws.com AWSServiceRoleForEC2Spot
fi

if enter_account 222222222222 aws eu-west-1 arn:aws:iam::222222222222:role/platform/deployer staging; then
  ensure_state_bucket acme-tfstate-222222222222-eu-west-1 eu-west-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  ensure_service_linked_role spot.amazonaws.com AWSServiceRoleForEC2Spot
fi

if enter_account 333333333333 aws eu-west-1 arn:aws:iam::333333333333:role/platform/deployer prod; then
  ensure_state_bucket acme-tfstate-333333333333-eu-west-1 eu-west-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  ensure_service_linked_role spot.amazonaws.com AWSServiceRoleForEC2Spot
fi

finish_bootstrap
