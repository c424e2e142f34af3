data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "store-tfstate-210987654321-eu-west-1"
    key                 = "store/prod/infrastructure/terraform.tfstate"
    region              = "eu-west-1"
    allowed_account_ids = ["210987654321"]
    assume_role         = var.assume_role == "" ? null : { role_arn = var.assume_role }
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
