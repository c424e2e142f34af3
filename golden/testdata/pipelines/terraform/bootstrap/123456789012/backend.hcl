bucket              = "store-tfstate-123456789012-eu-west-1"
key                 = "store/bootstrap/123456789012/terraform.tfstate"
region              = "eu-west-1"
allowed_account_ids = ["123456789012"]

encrypt        = true
dynamodb_table = "store-locks"
