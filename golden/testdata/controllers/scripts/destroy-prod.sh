#!/usr/bin/env bash
# Destroys prod. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=studio
ENVIRONMENT=prod
ENGINE=tofu
PARTITION=aws
ACCOUNT=123456789012
REGION=us-west-2
CLUSTER=studio-prod
ASSUME_ROLE=''
ADMINS=(
  arn:aws:iam::123456789012:role/ops
)
PROTECT=false

start_destroy "$@"
check_protection
check_tools
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
find_deployment studio-tfstate-123456789012-us-west-2 us-west-2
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
