bucket              = "store-tfstate-210987654321-eu-west-1"
key                 = "store/prod/infrastructure/terraform.tfstate"
region              = "eu-west-1"
allowed_account_ids = ["210987654321"]
assume_role         = { role_arn = "arn:aws:iam::210987654321:role/deployer" }

encrypt      = true
use_lockfile = true
