terraform {
  required_version = ">= 1.8"

  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

resource "envai_tool" "query_database" {
  name            = "query_database"
  description     = "Runs a read-only SQL query on the sales database."
  timeout_seconds = 30

  parameters = jsonencode({
    type       = "object"
    properties = { sql = { type = "string" } }
    required   = ["sql"]
  })

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "planner" {
  name          = "planner"
  mode          = "primary"
  system_prompt = file("${path.module}/prompts/planner.md")

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "analyst" {
  name                   = "analyst"
  mode                   = "subagent"
  system_prompt          = "Answer questions about past sales from the database."
  external_tools_enabled = [envai_tool.query_database.name]

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_team" "forecasting" {
  name            = "forecasting"
  orchestrator_id = envai_agent.planner.id
  members         = [{ agent_id = envai_agent.analyst.id, role = "Reads the sales history" }]
}

resource "envai_workspace" "main" {
  name = "smoke-test"

  # Chats go with their workspace, and a team with chats cannot be deleted.
  depends_on = [envai_team.forecasting]
}
