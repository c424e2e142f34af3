output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "pools"
    environment = "prod"
    account     = "012345678901"
    region      = "us-west-2"
  }
}
