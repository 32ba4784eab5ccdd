resource "envai_api_key" "application" {
  name              = "application"
  expires_in        = "30d"
  rotate_before     = "7d"
  revoke_on_destroy = false

  lifecycle {
    create_before_destroy = true
  }
}

output "api_key" {
  value     = envai_api_key.application.token
  sensitive = true
}
