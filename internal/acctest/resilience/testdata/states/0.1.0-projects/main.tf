resource "envai_workspace" "main" {
  name     = "main"
  metadata = jsonencode({ tier = "gold" })

  force_destroy = true

  depends_on = [envai_team.main]
}

resource "envai_tool" "main" {
  name            = "lookup"
  description     = "Finds a customer."
  timeout_seconds = 30
  parameters      = jsonencode({ type = "object", properties = { id = { type = "string" } } })
}

resource "envai_agent" "lead" {
  name          = "lead"
  mode          = "primary"
  system_prompt = "Plan the work.\n"
}

resource "envai_agent" "member" {
  name                   = "member"
  mode                   = "subagent"
  description            = "Looks things up."
  system_prompt          = "Answer from the records."
  model                  = "anthropic/claude-haiku-4-5"
  tools_enabled          = ["exa_search"]
  external_tools_enabled = [envai_tool.main.name]
  permissions            = jsonencode({ edit = "deny" })
  config                 = jsonencode({ temperature = 0.2 })
  can_write_knowledge    = true
}

resource "envai_team" "main" {
  name            = "support"
  description     = "Answers customers."
  orchestrator_id = envai_agent.lead.id
  members         = [{ agent_id = envai_agent.member.id, role = "Research" }]
}

resource "envai_api_key" "main" {
  name          = "app"
  expires_in    = "90d"
  rotate_before = "7d"
}

resource "envai_skill" "main" {
  name        = "tone"
  description = "How to write."
  content     = "Be brief.\n"
}

resource "envai_workspace_file" "main" {
  workspace_id = envai_workspace.main.id
  path         = "/notes/prices.md"
  content      = "Café: 3\n"
}

resource "envai_wiki_source" "main" {
  workspace_id = envai_workspace.main.id
  source       = "handbook.md"
  timeouts     = { create = "5m" }
}

resource "envai_chat" "main" {
  workspace_id = envai_workspace.main.id
  team_id      = envai_team.main.id
}

resource "envai_workspace_file" "memory" {
  workspace_id    = envai_workspace.main.id
  path            = "/MEMORY.md"
  initial_content = "The shop opens at nine.\n"
}

resource "envai_workspace_directory" "main" {
  workspace_id = envai_workspace.main.id
  path         = "/pages"
  source_dir   = "pages"
}

resource "envai_wiki_sync" "main" {
  workspace_id = envai_workspace.main.id
  webhook_url  = "https://hooks.example.com/envai"
  triggers     = { source = envai_wiki_source.main.id }
}

resource "envai_evaluation" "main" {
  team_id      = envai_team.main.id
  workspace_id = envai_workspace.main.id
  suite_file   = "suite.yaml"

  depends_on = [envai_skill.main]
}

variable "company_id" {}

resource "envai_project" "other" {
  company_id          = var.company_id
  name                = "other"
  deletion_protection = false
}

resource "envai_spend_limit" "other" {
  project_id = envai_project.other.id
  amount_eur = "50.10"
  reset      = "month"
}

resource "envai_company_member" "main" {
  company_id = var.company_id
  email      = "member@example.com"
  role       = "user"
}

resource "envai_project_member" "main" {
  project_id = envai_project.other.id
  email      = envai_company_member.main.email
}

resource "envai_api_key" "capped" {
  project_id = envai_project.other.id
  name       = "capped"

  spend_limit {
    amount_eur = 5
  }
}
