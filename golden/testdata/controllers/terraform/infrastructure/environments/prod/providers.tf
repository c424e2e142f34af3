locals {
  tags = {
    "eksgen:environment" = "prod"
    "eksgen:project"     = "studio"
  }
}

provider "aws" {
  region              = "us-west-2"
  allowed_account_ids = ["123456789012"]

  default_tags {
    tags = local.tags
  }
}
