resource "envai_workspace" "support" {
  name = "Support"
}

data "envai_crons" "active" {
  workspace_id = envai_workspace.support.id
  status       = "active"
}

output "next_runs" {
  value = { for cron in data.envai_crons.active.crons : cron.id => cron.next_due_at }
}
