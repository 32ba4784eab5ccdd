data "envai_project" "current" {}

resource "envai_company_member" "support_lead" {
  company_id = data.envai_project.current.company_id
  email      = "support-lead@example.com"
  role       = "user"
}

# It is pending until the invitation is accepted. The next apply then assigns the person.
resource "envai_project_member" "support_lead" {
  project_id = data.envai_project.current.id
  email      = envai_company_member.support_lead.email
}
