resource "envai_skill" "units" {
  name    = "units"
  content = "Give sales in whole units, never in money."
}
