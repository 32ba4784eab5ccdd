resource "envai_workspace" "support" {
  name = "support"
}

resource "envai_workspace_file" "tone" {
  workspace_id = envai_workspace.support.id
  path         = "/handbook/tone.md"

  content = <<-EOT
    # Tone

    Answer in the customer's language, in three sentences or fewer.
  EOT
}

# Agents add to this file, so Terraform writes only its first text.
resource "envai_workspace_file" "memory" {
  workspace_id    = envai_workspace.support.id
  path            = "/MEMORY.md"
  initial_content = "Refunds above 200 euros need a person's approval.\n"
}
