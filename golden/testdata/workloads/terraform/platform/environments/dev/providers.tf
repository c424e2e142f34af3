# A token lasts 15 minutes, so the providers fetch their own as they need them.
locals {
  token_arguments = [
    "eks",
    "get-token",
    "--cluster-name",
    "works-dev",
    "--region",
    "eu-west-1",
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
}
