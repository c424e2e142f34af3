bucket              = "isolated-tfstate-123456789012-cn-northwest-1"
key                 = "isolated/cn/infrastructure/terraform.tfstate"
region              = "cn-northwest-1"
allowed_account_ids = ["123456789012"]

encrypt      = true
use_lockfile = true
