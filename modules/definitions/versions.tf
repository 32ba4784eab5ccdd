terraform {
  required_version = ">= 1.8"

  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}
