data "envai_teams" "all" {}

output "team_ids" {
  value = { for team in data.envai_teams.all.teams : team.name => team.id }
}
