# terraform apply -invoke=action.envai_chat_turn.forecast
action "envai_chat_turn" "forecast" {
  config {
    workspace_id = envai_workspace.main.id
    team_id      = envai_team.forecasting.id
    message      = "Forecast next week."

    tools = {
      query_database = { command = ["sh", "${path.module}/tools/query_database.sh"] }
      market_prices  = { output = jsonencode({ eur = 1.08 }) }
    }

    expect = {
      contains     = ["forecast"]
      tools_called = ["query_database"]
    }
  }
}
