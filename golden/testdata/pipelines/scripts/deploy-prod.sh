#!/usr/bin/env bash
# Deploys prod. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=store
ENVIRONMENT=prod
ENGINE=tofu
PARTITION=aws
ACCOUNT=210987654321
REGION=eu-west-1
CLUSTER=store-prod
ASSUME_ROLE=arn:aws:iam::210987654321:role/deployer
ADMINS=(
  arn:aws:iam::210987654321:role/deployer
  arn:aws:iam::210987654321:role/ops
  arn:aws:iam::210987654321:role/store-prod-ci-apply
)
COMPONENTS=()

start_deploy "$@"
check_tools
check_generated
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
check_ci_role store-prod-ci-apply
ensure_state_bucket store-tfstate-210987654321-eu-west-1 eu-west-1
open_roots

if includes infrastructure; then
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  deploy_infrastructure
fi

if applying; then
  wait_for_control_plane
  wait_for_api
  wait_for_nodes general node_group_general 2
  wait_for_addon coredns
  wait_for_addon kube-proxy
  wait_for_addon vpc-cni
fi

if platform_is_due; then
  deploy_platform
fi

finish_deploy
