#!/usr/bin/env bash
# Destroys dev. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=acme
ENVIRONMENT=dev
ENGINE=tofu
PARTITION=aws
ACCOUNT=111111111111
REGION=eu-west-1
CLUSTER=acme-dev
ASSUME_ROLE=arn:aws:iam::111111111111:role/platform/deployer
ADMINS=(
  arn:aws:iam::111111111111:role/aws-reserved/sso.amazonaws.com/eu-west-1/AWSReservedSSO_Platform_0123456789abcde1
  arn:aws:iam::111111111111:role/platform/deployer
)
PROTECT=false

start_destroy "$@"
check_protection
check_tools
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
find_deployment acme-tfstate-111111111111-eu-west-1 eu-west-1
reach_cluster
check_data
confirm_destroy

clear_cluster
destroy_platform
revoke_keys

if includes infrastructure; then
  destroy_infrastructure
  report_leftovers
fi

finish_destroy
