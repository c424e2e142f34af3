#!/usr/bin/env bash
# Creates what each account needs before its first deploy. It is safe to run again. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=store
ENGINE=tofu
TARGETS=(123456789012 dev 210987654321 prod)

start_bootstrap "$@"

if enter_account 123456789012 aws eu-west-1 '' dev; then
  ensure_state_bucket store-tfstate-123456789012-eu-west-1 eu-west-1
  ensure_lock_table store-locks eu-west-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  ensure_github_provider token.actions.githubusercontent.com sts.amazonaws.com
  deploy_ci_roles
fi

if enter_account 210987654321 aws eu-west-1 arn:aws:iam::210987654321:role/deployer prod; then
  ensure_state_bucket store-tfstate-210987654321-eu-west-1 eu-west-1
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  ensure_github_provider token.actions.githubusercontent.com sts.amazonaws.com
  deploy_ci_roles
fi

finish_bootstrap
