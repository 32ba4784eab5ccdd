terraform {
  required_providers {
    envai = { source = "terraform.local/envai/envai" }
  }
}

variable "people" {
  description = "The role of each person, by email address."
  type        = map(string)
  default = {
    "platform@example.com"     = "admin"
    "support-lead@example.com" = "user"
  }
}

# The provider's own project. Keep this in the root module and without
# depends_on, so that every plan knows its ids.
data "envai_project" "current" {}

resource "envai_company_member" "people" {
  for_each = var.people

  company_id = data.envai_project.current.company_id
  email      = each.key
  role       = each.value
}

# Admins can use every project, so only users are assigned.
resource "envai_project_member" "users" {
  for_each = { for email, role in var.people : email => role if role == "user" }

  project_id = data.envai_project.current.id
  email      = envai_company_member.people[each.key].email
}

resource "envai_spend_limit" "monthly" {
  project_id     = data.envai_project.current.id
  amount_eur     = "250.00"
  reset          = "month"
  reset_timezone = "Europe/Rome"
}

data "envai_spend_limit" "monthly" {
  project_id = envai_spend_limit.monthly.id
}

output "remaining_eur" {
  value = data.envai_spend_limit.monthly.remaining_eur
}
