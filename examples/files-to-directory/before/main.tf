resource "envai_workspace" "support" {
  name = "support"
}

resource "envai_workspace_file" "handbook" {
  for_each = fileset("${path.module}/handbook", "**/*.md")

  workspace_id = envai_workspace.support.id
  path         = "/handbook/${each.value}"
  content      = file("${path.module}/handbook/${each.value}")
}
