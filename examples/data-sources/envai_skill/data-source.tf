resource "envai_skill" "house_style" {
  name    = "house-style"
  content = "Give every figure with its unit."
}

# Usually in another configuration, with the name written out.
data "envai_skill" "house_style" {
  name = envai_skill.house_style.name
}

output "house_style" {
  value = data.envai_skill.house_style.content
}
