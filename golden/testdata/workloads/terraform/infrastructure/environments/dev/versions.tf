terraform {
  required_version = ">= 1.10"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "6.46.0"
    }
  }

  # Configured with: init -backend-config=backend.hcl
  backend "s3" {}
}
