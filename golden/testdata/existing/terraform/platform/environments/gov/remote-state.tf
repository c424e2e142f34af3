data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "agency-tfstate-123456789012-us-gov-west-1"
    key                 = "agency/gov/infrastructure/terraform.tfstate"
    region              = "us-gov-west-1"
    allowed_account_ids = ["123456789012"]
    assume_role         = var.assume_role == "" ? null : { role_arn = var.assume_role }
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
