# Everything that uses the definitions passes these checks, even under -target.
output "definitions" {
  description = "The result of provider::envai::definitions: tools, agents, teams and hash."
  value       = local.definitions

  precondition {
    condition     = length(local.unread_files) == 0
    error_message = "${jsonencode(var.path)} has no manifest.json, so these definitions would go unread: ${jsonencode(local.unread_files)}. Put them in a manifest.json; the cut-over guide shows how to write one from the live objects."
  }

  precondition {
    condition     = var.allow_empty || length(local.unread_files) > 0 || length(local.definitions.agents) > 0
    error_message = "${jsonencode(var.path)} has no agents, in agents/*.md or in manifest.json. Check the path, which cannot have [ or { in it. If it is meant to be empty, set allow_empty = true: whatever it no longer defines is then destroyed."
  }
}
