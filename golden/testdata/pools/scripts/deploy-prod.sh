#!/usr/bin/env bash
# Deploys prod. It is safe to run again after any failure. --help lists the flags.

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
COMPONENTS=()

start_deploy "$@"
check_tools
check_generated
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
ensure_state_bucket pools-state us-east-1
ensure_lock_table pools-locks us-east-1
open_roots

if includes infrastructure; then
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  deploy_infrastructure
fi

if applying; then
  wait_for_control_plane
  wait_for_api
  wait_for_nodes general node_group_general 2
  wait_for_nodes system node_group_system 2
  wait_for_addon aws-ebs-csi-driver
  wait_for_addon aws-mountpoint-s3-csi-driver
  wait_for_addon coredns
  wait_for_addon eks-pod-identity-agent
  wait_for_addon kube-proxy
  wait_for_addon vpc-cni
fi

if platform_is_due; then
  deploy_platform
fi

finish_deploy
