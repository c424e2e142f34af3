#!/usr/bin/env bash
# Deploys prod. It is safe to run again after any failure. --help lists the flags.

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
COMPONENTS=(cluster_autoscaler traefik cert_manager external_dns argo_cd external_secrets nvidia_device_plugin quotas renderer)
# Mode, component, namespace, service account; then a role made elsewhere, or the IAM user and its Secret.
IDENTITIES=(
  'pod-identity cluster-autoscaler kube-system cluster-autoscaler'
  'none traefik traefik traefik'
  'irsa cert-manager cert-manager cert-manager'
  'static external-dns external-dns external-dns studio-prod-external-dns external-dns-aws-keys'
  'none argo-cd argocd argocd-server'
  'pod-identity external-secrets external-secrets external-secrets'
  'none nvidia-device-plugin nvidia-device-plugin nvidia-device-plugin-service-account'
  'none quotas render quotas'
  'static renderer render renderer studio-prod-renderer renderer-aws-keys'
)

start_deploy "$@"
check_tools
check_generated
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
ensure_state_bucket studio-tfstate-123456789012-us-west-2 us-west-2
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
  wait_for_addon eks-pod-identity-agent
  wait_for_addon kube-proxy
  wait_for_addon vpc-cni
fi

if platform_is_due; then
  deploy_platform
fi

if applying && includes platform; then
  restart_stale_pods
  wait_for_object cluster-autoscaler 600 kube-system deployment/cluster-autoscaler
  wait_for_object traefik 600 traefik deployment/traefik
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager-webhook
  wait_for_object cert-manager 600 cert-manager clusterissuer.cert-manager.io/letsencrypt Ready
  wait_for_object external-dns 600 external-dns deployment/external-dns
  wait_for_object argo-cd 600 argocd statefulset/argocd-application-controller
  wait_for_object argo-cd 600 argocd deployment/argocd-repo-server
  wait_for_object argo-cd 600 argocd deployment/argocd-server
  wait_for_object external-secrets 600 external-secrets deployment/external-secrets
  wait_for_object external-secrets 600 external-secrets clustersecretstore.external-secrets.io/secrets-manager Ready
  wait_for_object external-secrets 600 external-secrets clustersecretstore.external-secrets.io/parameter-store Ready
  wait_for_object nvidia-device-plugin 600 nvidia-device-plugin daemonset/nvidia-device-plugin
  wait_for_object renderer 600 render deployment/renderer
  retire_credentials
fi

finish_deploy
