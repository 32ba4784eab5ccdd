data "envai_project" "current" {}

# 250 euros for each calendar month in Rome.
resource "envai_spend_limit" "monthly" {
  project_id     = data.envai_project.current.id
  amount_eur     = 250
  reset          = "month"
  reset_timezone = "Europe/Rome"
}
