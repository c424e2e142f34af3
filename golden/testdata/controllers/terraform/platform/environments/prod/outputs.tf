output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "studio"
    environment = "prod"
    account     = "123456789012"
    region      = "us-west-2"
  }
}
