resource "envai_agent" "editor" {
  name          = "editor"
  mode          = "primary"
  system_prompt = "Delegate the drafting, then edit the result."

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "writer" {
  name          = "writer"
  mode          = "subagent"
  system_prompt = "Write a first draft."

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_team" "newsroom" {
  name            = "newsroom"
  orchestrator_id = envai_agent.editor.id
  members = [
    { agent_id = envai_agent.writer.id, role = "Drafts the article" },
  ]
}
