resource "envai_tool" "market_prices" {
  name       = "market_prices"
  parameters = jsonencode({ type = "object" })
}

resource "envai_agent" "trader" {
  name                   = "trader"
  mode                   = "primary"
  system_prompt          = "Answer questions about exchange rates."
  external_tools_enabled = [envai_tool.market_prices.name]
}

resource "envai_team" "trading" {
  name            = "trading"
  orchestrator_id = envai_agent.trader.id
}

resource "envai_workspace" "trading" {
  name       = "trading"
  depends_on = [envai_team.trading]
}

# To ask at any time: terraform apply -invoke=action.envai_chat_turn.rate
action "envai_chat_turn" "rate" {
  config {
    workspace_id = envai_workspace.trading.id
    team_id      = envai_team.trading.id
    message      = "What is the euro worth today?"
    timeout      = "2m"

    tools = {
      market_prices = { output = jsonencode({ eur = 1.08 }) }
    }

    expect = {
      not_contains = ["I cannot"]
      max_cost_usd = 0.10
    }
  }
}
