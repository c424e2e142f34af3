output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "acme"
    environment = "dev"
    account     = "111111111111"
    region      = "eu-west-1"
  }
}
