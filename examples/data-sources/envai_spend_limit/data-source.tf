# Without a project_id, this is the cap of the provider's own project.
data "envai_spend_limit" "current" {}

output "remaining_eur" {
  value = coalesce(data.envai_spend_limit.current.remaining_eur, "no cap")
}
