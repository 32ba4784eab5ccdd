resource "envai_workspace" "main" {
  name = "Forecasting"
}

data "envai_wiki_categories" "main" {
  workspace_id = envai_workspace.main.id
}

output "category_names" {
  value = data.envai_wiki_categories.main.categories[*].name
}
