# Any apply in the key's last week makes a new one. The old key works until it
# expires, so whatever holds it has that long to pick up the new token.
resource "envai_api_key" "backend" {
  name              = "backend"
  expires_in        = "30d"
  rotate_before     = "7d"
  revoke_on_destroy = false

  lifecycle {
    create_before_destroy = true
  }
}

output "backend_token" {
  value     = envai_api_key.backend.token
  sensitive = true
}
