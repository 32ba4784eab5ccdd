output "agent_ids" {
  description = "Agent ids by key."
  value       = local.agent_ids
}

output "team_ids" {
  description = "Team ids by key."
  value       = { for key, team in envai_team.this : key => team.id }
}

output "tool_names" {
  description = "Tool names by key."
  value       = { for key, tool in envai_tool.this : key => tool.name }
}

output "manifest_hash" {
  description = "The hash that Envai's SDKs give these definitions."
  value       = local.definitions.hash
}
