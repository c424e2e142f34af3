data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "pools-state"
    key                 = "pools/prod/infrastructure/terraform.tfstate"
    region              = "us-east-1"
    allowed_account_ids = ["012345678901"]
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
