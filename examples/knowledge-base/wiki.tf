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

# New bytes give a source a new id, so this changes when one is added, replaced
# or removed, and only after the upload or withdrawal is done.
resource "terraform_data" "sources" {
  input = {
    workspace_id = envai_workspace.support.id
    ids          = toset([for source in envai_wiki_source.this : source.id])
  }
}

action "envai_wiki_sync" "support" {
  config {
    # An action waits only for what it refers to.
    workspace_id = terraform_data.sources.input.workspace_id
    webhook_url  = var.webhook_url
  }
}

# The sync runs before this records the change, so if it fails, the next apply
# runs it again.
resource "terraform_data" "synced" {
  input = terraform_data.sources.input

  lifecycle {
    action_trigger {
      events  = [before_create, before_update]
      actions = [action.envai_wiki_sync.support]
    }
  }
}
