#!/usr/bin/env bash
# Destroys dev. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=works
ENVIRONMENT=dev
ENGINE=tofu
PARTITION=aws
ACCOUNT=123456789012
REGION=eu-west-1
CLUSTER=works-dev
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
find_deployment works-tfstate-123456789012-eu-west-1 eu-west-1
reach_cluster
check_data
confirm_destroy

clear_cluster
destroy_platform
revoke_keys

if includes infrastructure; then
  destroy_infrastructure
  report_leftovers
  report_vault_keys eksgen-vault/works-dev
fi

finish_destroy
