resource "envai_agent" "researcher" {
  name          = "researcher"
  mode          = "subagent"
  model         = "anthropic/claude-haiku-4-5"
  tools_enabled = ["exa_search", "exa_contents"]
  config        = jsonencode({ temperature = 0.2 })

  system_prompt = <<-EOT
    You research one question at a time.
    Name your source for every figure.
  EOT

  # When this block is removed, teams drop the agent before it is deleted.
  lifecycle {
    create_before_destroy = true
  }
}
