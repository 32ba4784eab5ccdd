# A support team for suite.yaml to test:
#
#   terraform apply
#   envai-tf test suite.yaml --team support --workspace support-tests

terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

resource "envai_tool" "lookup_order" {
  name        = "lookup_order"
  description = "Returns the status and the total of an order."

  parameters = jsonencode({
    type       = "object"
    properties = { order = { type = "integer" } }
    required   = ["order"]
  })
}

resource "envai_tool" "issue_refund" {
  name        = "issue_refund"
  description = "Refunds an amount of an order, in dollars."

  parameters = jsonencode({
    type       = "object"
    properties = { order = { type = "integer" }, amount = { type = "number" } }
    required   = ["order", "amount"]
  })
}

resource "envai_agent" "support" {
  name                   = "support"
  mode                   = "primary"
  system_prompt          = "Help customers with their orders. Look up the order before a refund."
  external_tools_enabled = [envai_tool.lookup_order.name, envai_tool.issue_refund.name]
}

resource "envai_team" "support" {
  name            = "support"
  orchestrator_id = envai_agent.support.id
}

resource "envai_workspace" "tests" {
  name = "support-tests"

  # Chats go with their workspace, and a team with chats cannot be deleted.
  depends_on = [envai_team.support]
}
