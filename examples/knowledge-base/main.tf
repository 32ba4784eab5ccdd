terraform {
  required_version = ">= 1.14.1" # for the action

  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

# The address and the key come from ENVAI_BASE_URL and ENVAI_API_KEY.
provider "envai" {}

resource "envai_workspace" "support" {
  name = "support"
}

# Everything under handbook/ is kept at the same path in the workspace.
resource "envai_workspace_file" "handbook" {
  for_each = fileset(path.module, "handbook/**/*.md")

  workspace_id = envai_workspace.support.id
  path         = "/${each.value}"
  content      = file("${path.module}/${each.value}")
}

# Each file in skills/ is a skill of that name.
resource "envai_skill" "this" {
  for_each = { for name in fileset("${path.module}/skills", "*.md") : trimsuffix(name, ".md") => name }

  name    = each.key
  content = file("${path.module}/skills/${each.value}")
}

output "workspace_id" {
  value = envai_workspace.support.id
}
