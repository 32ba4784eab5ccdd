data "envai_companies" "mine" {}

resource "envai_project" "staging" {
  company_id  = one(data.envai_companies.mine.companies).id
  name        = "Staging"
  description = "Agents are tried here before they reach customers."

  # Leave this out for a project that must last.
  deletion_protection = false
}

resource "envai_workspace" "support" {
  project_id = envai_project.staging.id
  name       = "Support"
}
