resource "envai_workspace" "main" {
  name = "Support"
}

data "envai_wiki_sources" "main" {
  workspace_id = envai_workspace.main.id
}

# The id that imports each source, and the name of its file.
output "import_ids" {
  value = { for source in data.envai_wiki_sources.main.sources : "${envai_workspace.main.id}:${source.id}" => source.name }
}
