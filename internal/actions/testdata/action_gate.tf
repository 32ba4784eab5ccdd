action "envai_chat_turn" "smoke" {
  config {
    workspace_id = envai_workspace.main.id
    team_id      = envai_team.forecasting.id
    message      = "Forecast next week."

    tools = {
      (envai_tool.query_database.name) = { command = ["sh", "${path.module}/query.sh"] }
    }

    expect = {
      contains     = ["forecast"]
      matches      = "[0-9]+ units"
      tools_called = ["query_database"]
      max_cost_usd = 0.25
    }
  }
}

# The action runs before a new hash is saved. If it fails, the old hash stays,
# and every later plan asks the question again.
resource "terraform_data" "gate" {
  input = sha256(jsonencode([
    envai_agent.planner,
    envai_agent.analyst,
    envai_team.forecasting,
    envai_tool.query_database,
  ]))

  lifecycle {
    action_trigger {
      events  = [before_create, before_update]
      actions = [action.envai_chat_turn.smoke]
    }
  }
}
