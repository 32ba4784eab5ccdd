terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

# Reads ENVAI_BASE_URL, ENVAI_EMAIL and ENVAI_PASSWORD. It needs no key and no project.
provider "envai" {}

variable "company_id" {
  description = "The company that gets the project. You must be one of its admins."
  type        = string
}

variable "deletion_protection" {
  description = "Apply false before you destroy, which deletes everything in the project for good."
  type        = bool
  default     = true
}

module "support" {
  source = "./modules/project"

  company_id          = var.company_id
  name                = "Support"
  monthly_limit_eur   = "50"
  deletion_protection = var.deletion_protection
}

output "project_id" {
  value = module.support.project_id
}

output "api_key" {
  value     = module.support.api_key
  sensitive = true
}
