ephemeral "envai_api_key" "seed" {
  name = "seed-script"
}

# The script has a key while it runs. The key never reaches the state, and is revoked afterwards.
resource "terraform_data" "seed" {
  provisioner "local-exec" {
    command     = "echo run your script here"
    environment = { ENVAI_API_KEY = ephemeral.envai_api_key.seed.token }
  }
}
