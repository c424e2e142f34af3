output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "acme"
    environment = "prod"
    account     = "333333333333"
    region      = "eu-west-1"
  }
}
