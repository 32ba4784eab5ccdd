resource "envai_workspace" "main" {
  name = "Support"
}

data "envai_chats" "main" {
  workspace_id = envai_workspace.main.id
}

# The id that imports each chat, and its title.
output "import_ids" {
  value = { for chat in data.envai_chats.main.chats : "${envai_workspace.main.id}:${chat.id}" => chat.title }
}
