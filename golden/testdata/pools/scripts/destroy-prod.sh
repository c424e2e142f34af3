#!/usr/bin/env bash
# Destroys prod. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=pools
ENVIRONMENT=prod
ENGINE=terraform
PARTITION=aws
ACCOUNT=012345678901
REGION=us-west-2
CLUSTER=pools-prod
ASSUME_ROLE=''
ADMINS=(
  arn:aws:iam::012345678901:role/ops
)
PROTECT=true

start_destroy "$@"
check_protection
check_tools
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
find_deployment pools-state us-east-1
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
