resource "envai_tool" "market_prices" {
  name = "market_prices"
  parameters = jsonencode({
    type       = "object"
    properties = { market = { type = "string" } }
  })
}

# Usually in another configuration, with the name written out.
data "envai_tool" "market_prices" {
  name = envai_tool.market_prices.name
}

output "arguments" {
  value = keys(jsondecode(data.envai_tool.market_prices.parameters).properties)
}
