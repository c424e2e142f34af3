data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "acme-tfstate-111111111111-eu-west-1"
    key                 = "acme/dev/infrastructure/terraform.tfstate"
    region              = "eu-west-1"
    allowed_account_ids = ["111111111111"]
    assume_role         = var.assume_role == "" ? null : { role_arn = var.assume_role }
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
