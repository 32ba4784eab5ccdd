resource "envai_workspace" "main" {
  name = "Forecasting"
}

resource "envai_workspace_file" "regions" {
  workspace_id = envai_workspace.main.id
  path         = "/data/regions.json"
  content      = jsonencode(["north", "south"])
}

# Usually a file that an agent or another configuration wrote.
data "envai_workspace_file" "regions" {
  workspace_id = envai_workspace.main.id
  path         = envai_workspace_file.regions.path
}

output "regions" {
  value = jsondecode(data.envai_workspace_file.regions.content)
}
