data "envai_project" "current" {}

data "envai_projects" "all" {
  company_id = data.envai_project.current.company_id
}

output "project_names_by_id" {
  value = { for project in data.envai_projects.all.projects : project.id => project.name }
}
