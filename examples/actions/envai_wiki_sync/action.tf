resource "envai_workspace" "main" {
  name = "Knowledge base"

  # Indexing adds pages of its own, which would otherwise block a destroy.
  force_destroy = true
}

resource "envai_wiki_source" "handbook" {
  workspace_id = envai_workspace.main.id
  source       = "${path.module}/handbook.md"
}

action "envai_wiki_sync" "main" {
  config {
    # An action waits only for what it refers to, so take the id from the source.
    workspace_id = envai_wiki_source.handbook.workspace_id
    webhook_url  = "https://hooks.example.com/envai"
    timeout      = "1h"
  }
}

# Syncs whenever the sources change. As a "before" action, a sync that fails is
# tried again by the next apply.
resource "terraform_data" "indexed" {
  input = [envai_wiki_source.handbook.id]

  lifecycle {
    action_trigger {
      events  = [before_create, before_update]
      actions = [action.envai_wiki_sync.main]
    }
  }
}
