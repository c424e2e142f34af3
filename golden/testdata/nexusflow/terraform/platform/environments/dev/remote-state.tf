data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "nexusflow-tfstate-123456789012-us-east-1"
    key                 = "nexusflow/dev/infrastructure/terraform.tfstate"
    region              = "us-east-1"
    allowed_account_ids = ["123456789012"]
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
