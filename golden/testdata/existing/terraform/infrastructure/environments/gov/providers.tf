variable "assume_role" {
  description = "The role to act as. Empty uses the caller's own credentials."
  type        = string
  default     = "arn:aws-us-gov:iam::123456789012:role/deployer"
}

locals {
  tags = {
    "eksgen:environment" = "gov"
    "eksgen:project"     = "agency"
  }
}

provider "aws" {
  region              = "us-gov-west-1"
  allowed_account_ids = ["123456789012"]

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
