resource "envai_api_key" "application" {
  name = "application"

  spend_limit {
    amount_eur = 50
    reset      = "month"
  }
}
