variable "webhook_url" {
  description = "A public https:// address of yours. The API requires one, and posts each sync's events to it."
  type        = string
  sensitive   = true
}

resource "envai_wiki_source" "this" {
  for_each = fileset("${path.module}/sources", "*.{md,txt,csv,xlsx,pdf,docx,mp3,mp4}")

  workspace_id = envai_workspace.support.id
  source       = "${path.module}/sources/${each.value}"
}

resource "envai_wiki_sync" "support" {
  workspace_id = envai_workspace.support.id
  webhook_url  = var.webhook_url

  # A source gets a new id when its file changes, so the sync runs whenever a
  # source is added, changed or removed.
  triggers = { for name, source in envai_wiki_source.this : name => source.id }
}
