resource "envai_workspace" "analytics" {
  name     = "Product analytics"
  metadata = jsonencode({ cost_centre = "growth" })
}
