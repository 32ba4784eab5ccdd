resource "envai_workspace" "main" {
  name = "Forecasting"
}

# Usually in another configuration. Workspace names need not be unique, so an
# id is the safer way to find one.
data "envai_workspace" "main" {
  id = envai_workspace.main.id
}

output "metadata" {
  value = jsondecode(data.envai_workspace.main.metadata)
}
