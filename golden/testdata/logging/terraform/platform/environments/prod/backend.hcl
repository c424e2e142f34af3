bucket              = "logging-tfstate"
key                 = "logging/prod/platform/terraform.tfstate"
region              = "eu-west-2"
allowed_account_ids = ["123456789012"]

encrypt        = true
dynamodb_table = "logging-locks"
