bucket              = "studio-tfstate-123456789012-us-west-2"
key                 = "studio/prod/platform/terraform.tfstate"
region              = "us-west-2"
allowed_account_ids = ["123456789012"]

encrypt      = true
use_lockfile = true
