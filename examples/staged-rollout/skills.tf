locals {
  skills = {
    for file in fileset("${path.module}/envai/skills", "[^.]*.md") :
    trimsuffix(file, ".md") => file("${path.module}/envai/skills/${file}")
  }

  # Terraform deletes a removed skill from staging only after the suites have run.
  # Production therefore keeps a skill for as long as staging has it. The next
  # apply runs the suites without the skill, and only then deletes it here.
  skills_awaiting_test = {
    for skill in data.envai_skills.production.skills : skill.name => skill.content
    if contains(data.envai_skills.staging.skills[*].name, skill.name)
  }

  # A skill without a file is still in staging while the suites run. Unless
  # production has the same one, they would test something that it never gets.
  skills_only_in_staging = [
    for skill in data.envai_skills.staging.skills : skill.name
    if !contains(keys(local.skills), skill.name) && lookup(local.skills_awaiting_test, skill.name, null) != skill.content
  ]
}

data "envai_skills" "staging" {
  project_id = var.staging_project_id
}

data "envai_skills" "production" {
  project_id = var.production_project_id
}

resource "envai_skill" "staging" {
  for_each = local.skills

  project_id = var.staging_project_id
  name       = each.key
  content    = each.value

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_skill" "production" {
  for_each = merge(local.skills_awaiting_test, local.skills)

  project_id = var.production_project_id
  name       = each.key
  content    = each.value

  depends_on = [envai_evaluation.staging]

  # Without this, Terraform would delete a skill before the suites run.
  lifecycle {
    create_before_destroy = true
  }
}
