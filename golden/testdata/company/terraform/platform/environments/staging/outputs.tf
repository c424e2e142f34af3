output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "acme"
    environment = "staging"
    account     = "222222222222"
    region      = "eu-west-1"
  }
}
