resource "envai_workspace" "main" {
  name = "Support"
}

data "envai_workspace_files" "main" {
  workspace_id = envai_workspace.main.id
}

output "markdown_files" {
  value = [for file in data.envai_workspace_files.main.files : file.path if endswith(file.path, ".md")]
}
