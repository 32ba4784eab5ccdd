# Runs again whenever the suite, the team, an agent or a tool changes.
resource "envai_evaluation" "forecasting" {
  team_id      = envai_team.forecasting.id
  workspace_id = envai_workspace.main.id
  suite_file   = "${path.module}/suite.yaml"
}
