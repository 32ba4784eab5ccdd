resource "envai_agent" "planner" {
  name          = "planner"
  mode          = "primary"
  system_prompt = "Plan the forecast."
}

resource "envai_team" "forecasting" {
  name            = "forecasting"
  orchestrator_id = envai_agent.planner.id
}

# Usually in another configuration, with the name written out.
data "envai_team" "forecasting" {
  name = envai_team.forecasting.name
}

output "team_id" {
  value = data.envai_team.forecasting.id
}
