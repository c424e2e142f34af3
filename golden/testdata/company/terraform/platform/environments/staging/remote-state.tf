data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "acme-tfstate-222222222222-eu-west-1"
    key                 = "acme/staging/infrastructure/terraform.tfstate"
    region              = "eu-west-1"
    allowed_account_ids = ["222222222222"]
    assume_role         = var.assume_role == "" ? null : { role_arn = var.assume_role }
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
