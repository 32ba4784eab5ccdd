resource "envai_workspace" "support" {
  name = "support"
}

resource "envai_workspace_directory" "handbook" {
  workspace_id = envai_workspace.support.id
  path         = "/handbook"
  source_dir   = "${path.module}/handbook"
  include      = ["**/*.md"]
}
