output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "agency"
    environment = "gov"
    account     = "123456789012"
    region      = "us-gov-west-1"
  }
}
