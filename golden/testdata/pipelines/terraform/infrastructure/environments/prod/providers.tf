variable "assume_role" {
  description = "The role to act as. Empty uses the caller's own credentials."
  type        = string
  default     = "arn:aws:iam::210987654321:role/deployer"
}

locals {
  tags = {
    "eksgen:environment" = "prod"
    "eksgen:project"     = "store"
  }
}

provider "aws" {
  region              = "eu-west-1"
  allowed_account_ids = ["210987654321"]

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
