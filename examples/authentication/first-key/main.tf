terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

# Reads ENVAI_BASE_URL, ENVAI_PROJECT_ID, ENVAI_EMAIL and ENVAI_PASSWORD.
provider "envai" {}

resource "envai_api_key" "terraform" {
  name       = "terraform"
  expires_in = "90d"
}

output "api_key" {
  value     = envai_api_key.terraform.token
  sensitive = true
}
