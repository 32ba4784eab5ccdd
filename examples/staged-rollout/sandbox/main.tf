# Adds a staging project to the sandbox, which starts with one project.
terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

data "envai_companies" "mine" {}

resource "envai_project" "staging" {
  company_id = one(data.envai_companies.mine.companies[*].id)
  name       = "Staging"
}

output "staging_project_id" {
  value = envai_project.staging.id
}
