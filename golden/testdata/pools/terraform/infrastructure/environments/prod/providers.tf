locals {
  tags = {
    "eksgen:environment" = "prod"
    "eksgen:project"     = "pools"
    team                 = "ml"
  }
}

provider "aws" {
  region              = "us-west-2"
  allowed_account_ids = ["012345678901"]

  default_tags {
    tags = local.tags
  }
}
