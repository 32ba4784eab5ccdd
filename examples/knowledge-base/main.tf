terraform {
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
resource "envai_workspace_directory" "handbook" {
  workspace_id = envai_workspace.support.id
  path         = "/handbook"
  source_dir   = "${path.module}/handbook"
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
