# A token lasts 15 minutes, so the providers fetch their own as they need them.
locals {
  token_arguments = [
    "eks",
    "get-token",
    "--cluster-name",
    "studio-prod",
    "--region",
    "us-west-2",
    "--output",
    "json",
  ]
}

provider "kubernetes" {
  host                   = local.infrastructure.cluster_endpoint
  cluster_ca_certificate = base64decode(local.infrastructure.cluster_certificate_authority)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = local.token_arguments
  }
}

provider "aws" {
  region              = "us-west-2"
  allowed_account_ids = ["123456789012"]
}

# Ephemeral, so that the password is in no plan or state.
ephemeral "aws_ecr_authorization_token" "us_west_2" {
  region = "us-west-2"
}

provider "helm" {
  kubernetes = {
    host                   = local.infrastructure.cluster_endpoint
    cluster_ca_certificate = base64decode(local.infrastructure.cluster_certificate_authority)
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
      args        = local.token_arguments
    }
  }

  registries = [{
    url      = "oci://123456789012.dkr.ecr.us-west-2.amazonaws.com"
    username = ephemeral.aws_ecr_authorization_token.us_west_2.user_name
    password = ephemeral.aws_ecr_authorization_token.us_west_2.password
  }]
}
