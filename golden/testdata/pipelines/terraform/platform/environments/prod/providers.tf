variable "assume_role" {
  description = "The role to act as. Empty uses the caller's own credentials."
  type        = string
  default     = "arn:aws:iam::210987654321:role/deployer"
}

# A token lasts 15 minutes, so the providers fetch their own as they need them.
locals {
  token_arguments = concat([
    "eks",
    "get-token",
    "--cluster-name",
    "store-prod",
    "--region",
    "eu-west-1",
    "--output",
    "json",
  ], var.assume_role == "" ? [] : ["--role-arn", var.assume_role])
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
