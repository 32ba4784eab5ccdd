ephemeral "envai_api_key" "seed" {
  name = "seed-script"
}

# The script has a key while it runs. None reaches the state, and it is revoked afterwards.
resource "terraform_data" "seed" {
  provisioner "local-exec" {
    command     = "echo run your script here"
    environment = { ENVAI_API_KEY = ephemeral.envai_api_key.seed.token }
  }
}
