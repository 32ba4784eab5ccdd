resource "envai_workspace" "main" {
  name = "Forecasting"
}

resource "envai_agent" "planner" {
  name          = "planner"
  mode          = "primary"
  system_prompt = "Plan the forecast."
}

resource "envai_team" "forecasting" {
  name            = "forecasting"
  orchestrator_id = envai_agent.planner.id
}

resource "envai_chat" "weekly" {
  workspace_id = envai_workspace.main.id
  team_id      = envai_team.forecasting.id
}

data "envai_completions" "failed" {
  workspace_id = envai_workspace.main.id
  chat_id      = envai_chat.weekly.id
  status       = "failed"
  limit        = 10
}

# A cost that is not known yet is null.
output "cost_of_failed_turns" {
  value = { for turn in data.envai_completions.failed.completions : turn.id => turn.cost_usd }
}
