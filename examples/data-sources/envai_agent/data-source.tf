resource "envai_agent" "planner" {
  name          = "planner"
  mode          = "primary"
  system_prompt = "Plan the forecast."
}

# Usually in another configuration, with the name written out.
data "envai_agent" "planner" {
  name = envai_agent.planner.name
}

resource "envai_team" "forecasting" {
  name            = "forecasting"
  orchestrator_id = data.envai_agent.planner.id
}
