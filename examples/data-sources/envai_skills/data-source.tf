data "envai_skills" "all" {}

output "skill_names" {
  value = data.envai_skills.all.skills[*].name
}
