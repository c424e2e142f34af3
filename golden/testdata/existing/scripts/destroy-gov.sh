#!/usr/bin/env bash
# Destroys gov. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=agency
ENVIRONMENT=gov
ENGINE=tofu
PARTITION=aws-us-gov
ACCOUNT=123456789012
REGION=us-gov-west-1
CLUSTER=Agency_Main
ASSUME_ROLE=arn:aws-us-gov:iam::123456789012:role/deployer
ADMINS=(
  arn:aws-us-gov:iam::123456789012:role/deployer
)
PROTECT=false

start_destroy "$@"
check_protection
check_tools
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
find_deployment agency-tfstate-123456789012-us-gov-west-1 us-gov-west-1
reach_cluster
check_data
confirm_destroy

clear_cluster
destroy_platform

if includes infrastructure; then
  destroy_infrastructure
  report_leftovers
fi

finish_destroy
