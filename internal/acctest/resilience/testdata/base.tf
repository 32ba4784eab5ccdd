resource "envai_workspace" "base" {
  name = "base"

  depends_on = [envai_team.base]
}

resource "envai_agent" "base" {
  name          = "base"
  mode          = "primary"
  system_prompt = "Lead."
}

resource "envai_team" "base" {
  name            = "base"
  orchestrator_id = envai_agent.base.id
}
