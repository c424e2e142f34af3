bucket              = "acme-tfstate-333333333333-eu-west-1"
key                 = "acme/prod/infrastructure/terraform.tfstate"
region              = "eu-west-1"
allowed_account_ids = ["333333333333"]
assume_role         = { role_arn = "arn:aws:iam::333333333333:role/platform/deployer" }

encrypt      = true
use_lockfile = true
