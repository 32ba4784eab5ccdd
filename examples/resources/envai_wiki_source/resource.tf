resource "envai_workspace" "support" {
  name = "support"
}

resource "envai_wiki_source" "prices" {
  workspace_id = envai_workspace.support.id
  source       = "${path.module}/prices.csv"

  timeouts = {
    create = "5m"
  }
}
