data "envai_usage" "last_30_days" {}

locals {
  days = data.envai_usage.last_30_days.days
}

output "known_cost_usd" {
  value = sum(concat([0], [for day in local.days : tonumber(lookup(day.totals, "USD", "0"))]))
}

output "cost_is_complete" {
  value = alltrue([for day in local.days : day.unknown_invocations == 0])
}
