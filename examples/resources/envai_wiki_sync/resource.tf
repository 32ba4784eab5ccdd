resource "envai_workspace" "main" {
  name = "Knowledge base"

  # Indexing adds pages of its own, which would otherwise block a destroy.
  force_destroy = true
}

resource "envai_wiki_source" "this" {
  for_each = fileset(path.module, "*.md")

  workspace_id = envai_workspace.main.id
  source       = "${path.module}/${each.value}"
}

resource "envai_wiki_sync" "main" {
  workspace_id = envai_workspace.main.id
  webhook_url  = "https://hooks.example.com/envai"

  # A source gets a new id when its file changes, so the sync runs whenever a
  # source is added, changed or removed.
  triggers = { for name, source in envai_wiki_source.this : name => source.id }

  timeouts = {
    create = "1h"
  }
}
