resource "envai_agent" "support" {
  name          = "support"
  mode          = "primary"
  system_prompt = "Answer questions about orders and returns."
}

resource "envai_team" "support" {
  name            = "support"
  orchestrator_id = envai_agent.support.id
}

resource "envai_skill" "returns" {
  name    = "returns"
  content = "A customer may return an item within 30 days."
}

resource "envai_workspace" "tests" {
  name = "tests"
}

resource "envai_evaluation" "support" {
  team_id      = envai_team.support.id
  workspace_id = envai_workspace.tests.id
  suite_file   = "${path.module}/suite.yaml"
  max_cost_usd = 2
  junit_file   = "${path.root}/reports/support.xml"

  # team_id covers the agents and their tools, but nothing refers to a skill.
  depends_on = [envai_skill.returns]
}
