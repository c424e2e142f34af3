locals {
  tags = {
    "eksgen:environment" = "prod"
    "eksgen:project"     = "logging"
    team                 = "observability"
  }
}

provider "aws" {
  region              = "eu-west-2"
  allowed_account_ids = ["123456789012"]

  default_tags {
    tags = local.tags
  }
}
