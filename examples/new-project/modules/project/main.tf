resource "envai_project" "this" {
  company_id          = var.company_id
  name                = var.name
  deletion_protection = var.deletion_protection
}

resource "envai_spend_limit" "this" {
  project_id = envai_project.this.id
  amount_eur = var.monthly_limit_eur
  reset      = "month"
}

resource "envai_api_key" "application" {
  project_id = envai_project.this.id
  name       = "application"
  expires_in = "90d"

  # The key must not exist before the limit is set, or after it is lifted.
  depends_on = [envai_spend_limit.this]
}

resource "envai_tool" "lookup_order" {
  project_id  = envai_project.this.id
  name        = "lookup_order"
  description = "Returns the status of an order."
  parameters = jsonencode({
    type       = "object"
    properties = { order = { type = "integer" } }
    required   = ["order"]
  })
}

resource "envai_agent" "receptionist" {
  project_id    = envai_project.this.id
  name          = "receptionist"
  mode          = "primary"
  system_prompt = "You answer for ${var.name}. Follow /handbook/tone.md, and ask the clerk about orders."
}

resource "envai_agent" "clerk" {
  project_id             = envai_project.this.id
  name                   = "clerk"
  mode                   = "subagent"
  system_prompt          = "Look up the order and report its status."
  external_tools_enabled = [envai_tool.lookup_order.name]
}

resource "envai_team" "support" {
  project_id      = envai_project.this.id
  name            = "support"
  orchestrator_id = envai_agent.receptionist.id
  members         = [{ agent_id = envai_agent.clerk.id, role = "Looks up orders" }]
}

resource "envai_workspace" "support" {
  project_id = envai_project.this.id
  name       = "support"

  # A team that has chats cannot be deleted, so the workspace goes first.
  # If a cron blocks its delete, the limit must stay.
  depends_on = [envai_team.support, envai_spend_limit.this]
}

# A file is in the project of its workspace.
resource "envai_workspace_file" "tone" {
  workspace_id = envai_workspace.support.id
  path         = "/handbook/tone.md"
  content      = "Answer in the customer's language, in three sentences or fewer.\n"
}

resource "envai_evaluation" "support" {
  project_id   = envai_project.this.id
  team_id      = envai_team.support.id
  workspace_id = envai_workspace.support.id
  suite_file   = "${path.module}/suite.yaml"

  depends_on = [envai_spend_limit.this, envai_workspace_file.tone]
}
