resource "envai_skill" "refunds" {
  name        = "refunds"
  description = "Read this before answering a request for a refund."

  content = <<-EOT
    # Refunds

    1. Ask for the order number.
    2. Refund an order of the last 30 days; pass an older one to a person.
  EOT
}
