data "terraform_remote_state" "infrastructure" {
  backend = "s3"

  config = {
    bucket              = "isolated-tfstate-123456789012-cn-northwest-1"
    key                 = "isolated/cn/infrastructure/terraform.tfstate"
    region              = "cn-northwest-1"
    allowed_account_ids = ["123456789012"]
  }
}

locals {
  infrastructure = data.terraform_remote_state.infrastructure.outputs
}
