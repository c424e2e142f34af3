data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "logging-tfstate"
    key                 = "logging/prod/infrastructure/terraform.tfstate"
    region              = "eu-west-2"
    allowed_account_ids = ["123456789012"]
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
