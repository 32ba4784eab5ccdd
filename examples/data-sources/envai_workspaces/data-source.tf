data "envai_workspaces" "all" {}

output "workspace_names" {
  value = { for workspace in data.envai_workspaces.all.workspaces : workspace.id => workspace.name }
}
