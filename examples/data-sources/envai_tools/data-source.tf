data "envai_tools" "all" {}

output "undescribed_tools" {
  value = [for tool in data.envai_tools.all.tools : tool.name if tool.description == ""]
}
