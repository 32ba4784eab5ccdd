# Without an id, this is the provider's own project.
data "envai_project" "current" {}

output "company_id" {
  value = data.envai_project.current.company_id
}
