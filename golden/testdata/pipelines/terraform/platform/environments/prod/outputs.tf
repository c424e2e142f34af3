output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "store"
    environment = "prod"
    account     = "210987654321"
    region      = "eu-west-1"
  }
}
