terraform {
  required_version = ">= 1.10"

  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

variable "ask" {
  description = "Whether an apply asks the team a question. On a real server that costs a turn."
  type        = bool
  default     = false
}

resource "envai_tool" "find_order" {
  name        = "find_order"
  description = "Gives the status of an order."

  parameters = jsonencode({
    type       = "object"
    properties = { number = { type = "integer" } }
    required   = ["number"]
  })

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "support" {
  name                   = "support"
  mode                   = "primary"
  system_prompt          = "Look up the order before you answer."
  external_tools_enabled = [envai_tool.find_order.name]

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_team" "support" {
  name            = "support"
  orchestrator_id = envai_agent.support.id
}

resource "envai_workspace" "support" {
  name       = "support"
  depends_on = [envai_team.support]
}

ephemeral "envai_chat_turn" "question" {
  count   = var.ask ? 1 : 0
  enabled = terraform.applying

  workspace_id = envai_workspace.support.id
  team_id      = envai_team.support.id
  message      = "Where is order 1042?"
  tools        = { find_order = { output = "shipped" } }

  expect = {
    tools_called = ["find_order"]
    contains     = ["shipped"]
  }

  depends_on = [envai_agent.support]
}
