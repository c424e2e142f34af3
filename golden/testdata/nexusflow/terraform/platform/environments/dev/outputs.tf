output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "nexusflow"
    environment = "dev"
    account     = "123456789012"
    region      = "us-east-1"
  }
}
