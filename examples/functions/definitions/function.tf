locals {
  # Usually file("envai/manifest.json"), and file() of each envai/agents/*.md.
  definitions = provider::envai::definitions(
    jsonencode({
      format_version = "1"
      teams = {
        support = { name = "Support", orchestrator_id = "lead", members = [] }
      }
    }),
    {
      lead = <<-EOT
        ---
        format: 1
        mode: primary
        ---
        Answer the customer's question.
      EOT
    },
  )
}

output "support_prompt" {
  value = local.definitions.agents[local.definitions.teams.support.orchestrator_key].system_prompt
}

output "manifest_hash" {
  value = local.definitions.hash
}
