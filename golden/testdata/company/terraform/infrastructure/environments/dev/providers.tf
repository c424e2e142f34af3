variable "assume_role" {
  description = "The role to act as. Empty uses the caller's own credentials."
  type        = string
  default     = "arn:aws:iam::111111111111:role/platform/deployer"
}

locals {
  tags = {
    "cost-center"        = "4711"
    "eksgen:environment" = "dev"
    "eksgen:project"     = "acme"
    owner                = "platform"
  }
}

provider "aws" {
  region              = "eu-west-1"
  allowed_account_ids = ["111111111111"]

  dynamic "assume_role" {
    for_each = compact([var.assume_role])

    content {
      role_arn = var.assume_role
    }
  }

  default_tags {
    tags = local.tags
  }
}
