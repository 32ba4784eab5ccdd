resource "envai_api_key" "ci" {
  name = "ci"
}

# Usually in another configuration. While a key rotates, two have its name, so
# an id is the safer way to find one.
data "envai_api_key" "ci" {
  id = envai_api_key.ci.id
}

output "expires_at" {
  value = data.envai_api_key.ci.expires_at
}
