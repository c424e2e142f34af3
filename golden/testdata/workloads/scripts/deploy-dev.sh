#!/usr/bin/env bash
# Deploys dev. It is safe to run again after any failure. --help lists the flags.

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
COMPONENTS=(karpenter cert_manager argo_cd eck_operator elasticsearch kibana reports vault)
# Mode, component, namespace, service account; then a role made elsewhere, or the IAM user and its Secret.
IDENTITIES=(
  'pod-identity karpenter kube-system karpenter'
  'none cert-manager cert-manager cert-manager'
  'none argo-cd argocd argocd-server'
  'none eck-operator elastic-system elastic-operator'
  'irsa elasticsearch elasticsearch elasticsearch'
  'none kibana kibana kibana'
  'pod-identity reports reports reports'
  'irsa vault vault vault'
)

start_deploy "$@"
check_tools
check_generated
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
ensure_state_bucket works-tfstate-123456789012-eu-west-1 eu-west-1
open_roots

if includes infrastructure; then
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  deploy_infrastructure
fi

if applying; then
  wait_for_control_plane
  wait_for_api
  wait_for_nodes system node_group_system 2
  wait_for_addon aws-ebs-csi-driver
  wait_for_addon coredns
  wait_for_addon eks-pod-identity-agent
  wait_for_addon kube-proxy
  wait_for_addon vpc-cni
fi

if platform_is_due; then
  deploy_platform
fi

if applying && includes platform; then
  restart_stale_pods
  start_vault vault 600 eksgen-vault/works-dev
  set_up_vault
  wait_for_object karpenter 600 kube-system deployment/karpenter
  wait_for_object karpenter 600 kube-system ec2nodeclass.karpenter.k8s.aws/burst Ready
  wait_for_object karpenter 600 kube-system nodepool.karpenter.sh/burst Ready
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager-webhook
  wait_for_object argo-cd 600 argocd statefulset/argocd-application-controller
  wait_for_object argo-cd 600 argocd deployment/argocd-repo-server
  wait_for_object argo-cd 600 argocd deployment/argocd-server
  wait_for_object eck-operator 600 elastic-system statefulset/elastic-operator
  wait_for_object elasticsearch 600 elasticsearch elasticsearches.elasticsearch.k8s.elastic.co/elasticsearch ReconciliationComplete
  wait_for_value elasticsearch 600 elasticsearch elasticsearches.elasticsearch.k8s.elastic.co/elasticsearch '{.status.health}' green yellow
  wait_for_object elasticsearch 600 elasticsearch job/elasticsearch-setup-0041be4970
  wait_for_value kibana 600 kibana kibanas.kibana.k8s.elastic.co/kibana '{.status.version}' 9.5.0
  wait_for_value kibana 600 kibana kibanas.kibana.k8s.elastic.co/kibana '{.status.health}' green
  wait_for_object reports 600 reports deployment/reports
  wait_for_object vault 600 vault statefulset/vault
  wait_for_object vault 600 vault deployment/vault-agent-injector
  retire_credentials
fi

finish_deploy
