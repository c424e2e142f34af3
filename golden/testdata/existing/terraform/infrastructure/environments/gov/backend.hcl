bucket              = "agency-tfstate-123456789012-us-gov-west-1"
key                 = "agency/gov/infrastructure/terraform.tfstate"
region              = "us-gov-west-1"
allowed_account_ids = ["123456789012"]
assume_role         = { role_arn = "arn:aws-us-gov:iam::123456789012:role/deployer" }

encrypt      = true
use_lockfile = true
