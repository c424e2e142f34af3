bucket              = "works-tfstate-123456789012-eu-west-1"
key                 = "works/dev/infrastructure/terraform.tfstate"
region              = "eu-west-1"
allowed_account_ids = ["123456789012"]

encrypt      = true
use_lockfile = true
