# With create_before_destroy, Terraform takes a tool out of its agents before deleting it.

resource "envai_tool" "query_database" {
  name            = "query_database"
  description     = "Runs a read-only SQL query on the sales database."
  timeout_seconds = 30

  parameters = jsonencode({
    type       = "object"
    properties = { sql = { type = "string" } }
    required   = ["sql"]
  })

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_tool" "market_prices" {
  name        = "market_prices"
  description = "Gives today's exchange rates."
  parameters  = jsonencode({ type = "object", properties = {} })

  lifecycle {
    create_before_destroy = true
  }
}
