terraform {
  required_version = ">= 1.8"

  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

# Reads ENVAI_BASE_URL, ENVAI_EMAIL and ENVAI_PASSWORD. One login reaches both projects.
provider "envai" {}

variable "staging_project_id" {
  type = string
}

variable "production_project_id" {
  type = string
}

module "staging" {
  source     = "../../modules/definitions"
  path       = "${path.module}/envai"
  project_id = var.staging_project_id
}

resource "envai_workspace" "tests" {
  project_id = var.staging_project_id
  name       = "tests"
}

# A team without a suite stops the plan, so that none reaches production untested.
resource "envai_evaluation" "staging" {
  for_each = module.staging.team_ids

  project_id    = var.staging_project_id
  team_id       = each.value
  workspace_id  = envai_workspace.tests.id
  suite_file    = "${path.module}/suites/${each.key}.yaml"
  max_cost_usd  = 5
  markdown_file = "${path.module}/reports/${each.key}.md"

  depends_on = [envai_skill.staging]

  lifecycle {
    # It inherits this from production, but OpenTofu may not store an inherited
    # setting, and then finds a cycle when a team is removed.
    create_before_destroy = true

    precondition {
      condition     = length(local.skills_only_in_staging) == 0
      error_message = <<-EOT
        The suites would run with skills that production will not have: ${join(", ", local.skills_only_in_staging)}.
        Delete them from staging first. For a skill whose file you removed, apply with -target=envai_skill.staging.
      EOT
    }
  }
}

module "production" {
  source     = "../../modules/definitions"
  path       = "${path.module}/envai"
  project_id = var.production_project_id

  depends_on = [envai_evaluation.staging]
}
