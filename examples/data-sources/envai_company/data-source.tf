# Without an id, this is the provider's own project.
data "envai_project" "current" {}

data "envai_company" "owner" {
  id = data.envai_project.current.company_id
}

output "company_name" {
  value = data.envai_company.owner.name
}
