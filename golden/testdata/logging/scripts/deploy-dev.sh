#!/usr/bin/env bash
# Deploys dev. It is safe to run again after any failure. --help lists the flags.

# lib.sh reads the variables that are set here.
# shellcheck disable=SC1091,SC2034

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh" || exit

PROJECT=logging
ENVIRONMENT=dev
ENGINE=terraform
PARTITION=aws
ACCOUNT=123456789012
REGION=eu-west-2
CLUSTER=logging-dev
ASSUME_ROLE=''
ADMINS=(
  arn:aws:iam::123456789012:role/platform
)
COMPONENTS=(aws_load_balancer_controller cert_manager eck_operator elasticsearch external_dns filebeat ingress_nginx kibana vault order_api)
# Mode, component, namespace, service account; then a role made elsewhere, or the IAM user and its Secret.
IDENTITIES=(
  'pod-identity aws-load-balancer-controller kube-system aws-load-balancer-controller'
  'pod-identity cert-manager cert-manager cert-manager'
  'none eck-operator elastic-system elastic-operator'
  'static elasticsearch elasticsearch elasticsearch logging-dev-elasticsearch elasticsearch-aws-keys'
  'irsa external-dns external-dns external-dns'
  'none filebeat filebeat filebeat'
  'none ingress-nginx ingress-nginx ingress-nginx'
  'none kibana kibana kibana'
  'pod-identity vault vault vault'
  'pod-identity order-api applications order-api'
)

start_deploy "$@"
check_tools
check_generated
check_unsaved_state infrastructure platform
check_account
check_admin
check_credentials
check_build logging-dev-order-api v1.0.0 apps/order-api
ensure_state_bucket logging-tfstate eu-west-2
ensure_lock_table logging-locks eu-west-2
open_roots

if includes infrastructure; then
  ensure_service_linked_role autoscaling.amazonaws.com AWSServiceRoleForAutoScaling
  deploy_infrastructure
fi

if applying; then
  wait_for_control_plane
  wait_for_api
  wait_for_nodes es-data node_group_es_data 1
  wait_for_nodes es-master node_group_es_master 1
  wait_for_nodes general node_group_general 2
  wait_for_addon aws-ebs-csi-driver
  wait_for_addon coredns
  wait_for_addon eks-pod-identity-agent
  wait_for_addon kube-proxy
  wait_for_addon vpc-cni
fi

if platform_is_due; then
  push_image logging-dev-order-api v1.0.0 123456789012.dkr.ecr.eu-west-2.amazonaws.com/logging-dev-order-api apps/order-api linux/amd64
  deploy_platform
fi

if applying && includes platform; then
  restart_stale_pods
  start_vault vault 600 eksgen-vault/logging-dev
  set_up_vault 'order-api applications order-api order-api/config'
  wait_for_object aws-load-balancer-controller 600 kube-system deployment/aws-load-balancer-controller
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager
  wait_for_object cert-manager 600 cert-manager deployment/cert-manager-webhook
  wait_for_object cert-manager 600 cert-manager clusterissuer.cert-manager.io/letsencrypt Ready
  wait_for_object eck-operator 600 elastic-system statefulset/elastic-operator
  wait_for_object elasticsearch 600 elasticsearch elasticsearches.elasticsearch.k8s.elastic.co/elasticsearch ReconciliationComplete
  wait_for_value elasticsearch 600 elasticsearch elasticsearches.elasticsearch.k8s.elastic.co/elasticsearch '{.status.health}' green yellow
  wait_for_object elasticsearch 600 elasticsearch job/elasticsearch-setup-f3bd19ca3a
  wait_for_object external-dns 600 external-dns deployment/external-dns
  wait_for_value filebeat 600 filebeat beats.beat.k8s.elastic.co/filebeat '{.status.version}' 9.5.0
  wait_for_value filebeat 600 filebeat beats.beat.k8s.elastic.co/filebeat '{.status.health}' green
  wait_for_object ingress-nginx 600 ingress-nginx deployment/ingress-nginx-controller
  wait_for_value kibana 600 kibana kibanas.kibana.k8s.elastic.co/kibana '{.status.version}' 9.5.0
  wait_for_value kibana 600 kibana kibanas.kibana.k8s.elastic.co/kibana '{.status.health}' green
  wait_for_object vault 600 vault statefulset/vault
  wait_for_object vault 600 vault deployment/vault-agent-injector
  once_it_has_secrets wait_for_object order-api 600 applications deployment/order-api
  retire_credentials
fi

finish_deploy
