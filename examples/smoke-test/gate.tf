resource "envai_evaluation" "smoke" {
  team_id      = envai_team.forecasting.id
  workspace_id = envai_workspace.main.id
  suite_file   = "${path.module}/suite.yaml"
  max_cost_usd = 1

  # team_id covers the agents and their tools, but nothing refers to a skill.
  depends_on = [envai_skill.units]
}
