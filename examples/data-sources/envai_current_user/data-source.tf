data "envai_current_user" "me" {}

output "signed_in_as" {
  value = data.envai_current_user.me.email
}
