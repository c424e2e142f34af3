locals {
  tags = {
    "eksgen:environment" = "cn"
    "eksgen:project"     = "isolated"
  }
}

provider "aws" {
  region              = "cn-northwest-1"
  allowed_account_ids = ["123456789012"]

  default_tags {
    tags = local.tags
  }
}
