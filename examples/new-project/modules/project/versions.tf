terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}
