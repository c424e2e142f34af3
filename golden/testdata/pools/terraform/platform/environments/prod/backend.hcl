bucket              = "pools-state"
key                 = "pools/prod/platform/terraform.tfstate"
region              = "us-east-1"
allowed_account_ids = ["012345678901"]

encrypt        = true
dynamodb_table = "pools-locks"
