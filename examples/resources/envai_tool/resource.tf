resource "envai_tool" "query_database" {
  name            = "query_database"
  description     = "Runs one read-only SQL query."
  timeout_seconds = 30
  parameters = jsonencode({
    type       = "object"
    properties = { sql = { type = "string" } }
    required   = ["sql"]
  })

  # When this block is removed, agents stop naming the tool before it is deleted.
  lifecycle {
    create_before_destroy = true
  }
}
