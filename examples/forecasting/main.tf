terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

# The address and credentials come from ENVAI_BASE_URL, ENVAI_API_KEY and, to
# manage keys on a current server, ENVAI_EMAIL and ENVAI_PASSWORD.
provider "envai" {}

resource "envai_team" "forecasting" {
  name            = "forecasting"
  description     = "Forecasts next week's sales."
  orchestrator_id = envai_agent.planner.id

  members = [
    { agent_id = envai_agent.analyst.id, role = "Reads the sales history" },
    { agent_id = envai_agent.market_watcher.id, role = "Watches prices" },
  ]
}

resource "envai_workspace" "main" {
  name     = "forecasting"
  metadata = jsonencode({ owner = "planning" })

  # A team with chats cannot be deleted, and chats go with their workspace,
  # so the workspace must be destroyed first.
  depends_on = [envai_team.forecasting]
}

# A new key is made by the first apply in the old one's last week, and the old
# one stays valid until it expires.
resource "envai_api_key" "application" {
  name              = "forecasting-application"
  expires_in        = "30d"
  rotate_before     = "7d"
  revoke_on_destroy = false

  lifecycle {
    create_before_destroy = true
  }
}

output "workspace_id" {
  value = envai_workspace.main.id
}

output "team_id" {
  value = envai_team.forecasting.id
}

output "analyst_id" {
  value = envai_agent.analyst.id
}

output "api_key" {
  value     = envai_api_key.application.token
  sensitive = true
}
