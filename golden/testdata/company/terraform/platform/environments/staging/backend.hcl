bucket              = "acme-tfstate-222222222222-eu-west-1"
key                 = "acme/staging/platform/terraform.tfstate"
region              = "eu-west-1"
allowed_account_ids = ["222222222222"]
assume_role         = { role_arn = "arn:aws:iam::222222222222:role/platform/deployer" }

encrypt      = true
use_lockfile = true
