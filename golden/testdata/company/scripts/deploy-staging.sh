#!/usr/bin/env bash
# Deploys staging. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=acme
ENVIRONMENT=staging
ENGINE=tofu
PARTITION=aws
ACCOUNT=222222222222
REGION=eu-west-1
CLUSTER=acme-staging
ASSUME_ROLE=arn:aws:iam::222222222222:role/platform/deployer
ADMINS=(
  arn:aws:iam::222222222222:role/aws-reserved/sso.amazonaws.com/eu-west-1/AWSReservedSSO_Platform_0123456789abcde2
  arn:aws:iam::222222222222:role/platform/deployer
)
COMPONENTS=(aws_load_balancer_controller karpenter external_secrets traefik cert_manager external_dns argo_cd checkout inference loki)
# Mode, component, namespace, service account; then a role made elsewhere, or the IAM user and its Secret.
IDENTITIES=(
  'pod-identity aws-load-balancer-controller kube-system aws-load-balancer-controller'
  'pod-identity karpenter kube-system karpenter'
  'pod-identity external-secrets external-secrets external-secrets'
  'none traefik traefik traefik'
  'pod-identity cert-manager cert-manager cert-manager'
  'pod-identity external-dns external-dns external-dns'
  'none argo-cd argocd argocd-server'
  'pod-identity checkout shop checkout arn:aws:iam::222222222222:role/security/checkout'
  'pod-identity inference ml inference'
  'irsa loki observability loki'
)

start_deploy "$@"
check_tools
check_generated
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
ensure_state_bucket acme-tfstate-222222222222-eu-west-1 eu-west-1
open_roots

if includes infrastructure; then
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  ensure_service_linked_role spot.amazonaws.com AWSServiceRoleForEC2Spot
  deploy_infrastructure
fi

if applying; then
  wait_for_control_plane
  wait_for_api
  wait_for_nodes system node_group_system 3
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
  wait_for_object aws-load-balancer-controller 600 kube-system deployment/aws-load-balancer-controller
  wait_for_object karpenter 600 kube-system deployment/karpenter
  wait_for_object karpenter 600 kube-system ec2nodeclass.karpenter.k8s.aws/apps Ready
  wait_for_object karpenter 600 kube-system nodepool.karpenter.sh/apps Ready
  wait_for_object karpenter 600 kube-system ec2nodeclass.karpenter.k8s.aws/gpu Ready
  wait_for_object karpenter 600 kube-system nodepool.karpenter.sh/gpu Ready
  wait_for_object external-secrets 600 external-secrets deployment/external-secrets
  wait_for_object traefik 600 traefik deployment/traefik
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager-webhook
  wait_for_object cert-manager 600 cert-manager clusterissuer.cert-manager.io/letsencrypt Ready
  wait_for_object external-dns 600 external-dns deployment/external-dns
  wait_for_object argo-cd 600 argocd statefulset/argocd-application-controller
  wait_for_object argo-cd 600 argocd deployment/argocd-repo-server
  wait_for_object argo-cd 600 argocd deployment/argocd-server
  wait_for_object loki 900 observability statefulset/loki-write
  retire_credentials
fi

finish_deploy
