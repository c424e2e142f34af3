bucket              = "acme-tfstate-111111111111-eu-west-1"
key                 = "acme/dev/platform/terraform.tfstate"
region              = "eu-west-1"
allowed_account_ids = ["111111111111"]
assume_role         = { role_arn = "arn:aws:iam::111111111111:role/platform/deployer" }

encrypt      = true
use_lockfile = true
