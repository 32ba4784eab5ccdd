data "envai_project" "current" {}

data "envai_company_members" "all" {
  company_id = data.envai_project.current.company_id
}

output "admins" {
  value = [for member in data.envai_company_members.all.members : member.email if member.role == "admin"]
}
