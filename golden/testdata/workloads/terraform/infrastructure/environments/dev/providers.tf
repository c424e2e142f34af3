locals {
  tags = {
    "eksgen:environment" = "dev"
    "eksgen:project"     = "works"
  }
}

provider "aws" {
  region              = "eu-west-1"
  allowed_account_ids = ["123456789012"]

  default_tags {
    tags = local.tags
  }
}
