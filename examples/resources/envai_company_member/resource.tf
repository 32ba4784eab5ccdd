data "envai_project" "current" {}

resource "envai_company_member" "support_lead" {
  company_id = data.envai_project.current.company_id
  email      = "support-lead@example.com"
  role       = "user"
}
