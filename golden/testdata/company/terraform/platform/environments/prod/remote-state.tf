data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "acme-tfstate-333333333333-eu-west-1"
    key                 = "acme/prod/infrastructure/terraform.tfstate"
    region              = "eu-west-1"
    allowed_account_ids = ["333333333333"]
    assume_role         = var.assume_role == "" ? null : { role_arn = var.assume_role }
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
