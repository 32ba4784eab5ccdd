data "envai_capabilities" "server" {}

# Only the current API has skills.
resource "envai_skill" "house_style" {
  count = data.envai_capabilities.server.generation == "current" ? 1 : 0

  name    = "house-style"
  content = "Give every figure with its unit."
}
