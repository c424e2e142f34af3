output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "works"
    environment = "dev"
    account     = "123456789012"
    region      = "eu-west-1"
  }
}
