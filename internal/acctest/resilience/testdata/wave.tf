# One of each type. They depend on base.tf alone, so an apply makes them all at once.

variable "text" {
  default = "First."
}

resource "envai_workspace" "wave" {
  name     = "wave"
  metadata = jsonencode({ text = var.text })
}

resource "envai_tool" "wave" {
  name        = "wave"
  description = var.text
  parameters  = jsonencode({ type = "object" })
}

resource "envai_agent" "wave" {
  name          = "wave"
  mode          = "subagent"
  system_prompt = var.text
}

resource "envai_team" "wave" {
  name            = "wave"
  description     = var.text
  orchestrator_id = envai_agent.base.id
}

resource "envai_api_key" "wave" {
  name = "wave"
}

resource "envai_skill" "wave" {
  name    = "wave"
  content = var.text
}

resource "envai_workspace_file" "wave" {
  workspace_id = envai_workspace.base.id
  path         = "/wave/notes.md"
  content      = var.text
}

resource "envai_wiki_source" "wave" {
  workspace_id = envai_workspace.base.id
  source       = "${path.module}/wave.md"
}

resource "envai_chat" "wave" {
  workspace_id = envai_workspace.base.id
  team_id      = envai_team.base.id
}
