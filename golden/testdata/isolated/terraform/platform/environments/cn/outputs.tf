output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "isolated"
    environment = "cn"
    account     = "123456789012"
    region      = "cn-northwest-1"
  }
}
