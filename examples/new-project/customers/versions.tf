terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

# Reads ENVAI_BASE_URL, ENVAI_EMAIL and ENVAI_PASSWORD.
provider "envai" {}
