locals {
  # Usually file("${path.module}/agents/analyst.md").
  analyst = provider::envai::agent_markdown(<<-EOT
    ---
    format: 1
    mode: subagent
    tools:
      server: [calculator]
    config:
      temperature: 0.2
    ---
    Explain the week's sales in three sentences.
  EOT
  )
}

resource "envai_agent" "analyst" {
  name          = coalesce(local.analyst.name, "analyst")
  mode          = local.analyst.mode
  system_prompt = local.analyst.system_prompt
  tools_enabled = local.analyst.tools_enabled
  config        = local.analyst.config
}
