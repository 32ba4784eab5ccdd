# With create_before_destroy, Terraform takes an agent out of its team before
# deleting it, so that removing one takes a single apply.

resource "envai_agent" "planner" {
  name          = "planner"
  mode          = "primary"
  model         = "anthropic/claude-sonnet-4-5"
  system_prompt = file("${path.module}/prompts/planner.md")

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "analyst" {
  name                   = "analyst"
  mode                   = "subagent"
  system_prompt          = "Answer questions about past sales from the database. Never guess a figure."
  tools_enabled          = ["calculator"]
  external_tools_enabled = [envai_tool.query_database.name]
  config                 = jsonencode({ temperature = 0.2 })

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "market_watcher" {
  name                   = "market-watcher"
  mode                   = "subagent"
  external_tools_enabled = [envai_tool.market_prices.name]

  system_prompt = <<-EOT
    Report the exchange rates that bear on next week's sales.
    Give the date of each.
  EOT

  lifecycle {
    create_before_destroy = true
  }
}
