data "envai_api_keys" "all" {}

output "keys_that_never_expire" {
  value = { for key in data.envai_api_keys.all.api_keys : key.id => key.name if key.expires_at == null }
}
