resource "envai_agent" "support" {
  name          = "support"
  mode          = "primary"
  system_prompt = "Answer questions about orders."
}

resource "envai_team" "support" {
  name            = "support"
  orchestrator_id = envai_agent.support.id
}

resource "envai_workspace" "support" {
  name       = "support"
  depends_on = [envai_team.support]
}

variable "smoke_test" {
  description = "Whether this apply asks the team a question, which costs a turn."
  type        = bool
  default     = false
}

ephemeral "envai_chat_turn" "smoke" {
  count   = var.smoke_test ? 1 : 0
  enabled = terraform.applying

  workspace_id = envai_workspace.support.id
  team_id      = envai_team.support.id
  message      = "Can I return an order?"
  expect       = { contains = ["return"] }

  # The turn waits only for what it depends on. List every agent that must be updated first.
  depends_on = [envai_agent.support]

  lifecycle {
    postcondition {
      condition     = length(self.text) < 2000
      error_message = "The answer is too long for the help widget."
    }
  }
}
