resource "envai_agent" "lead" {
  name          = "support-lead"
  mode          = "primary"
  system_prompt = "Answer questions about orders."
}

resource "envai_team" "support" {
  name            = "support"
  orchestrator_id = envai_agent.lead.id
}

resource "envai_workspace" "support" {
  name = "support"

  # A team with chats cannot be deleted, so the workspace must go first.
  depends_on = [envai_team.support]
}

resource "envai_chat" "escalations" {
  workspace_id = envai_workspace.support.id
  team_id      = envai_team.support.id
}
