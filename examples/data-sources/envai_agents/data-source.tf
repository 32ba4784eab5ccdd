data "envai_agents" "all" {}

output "agents_that_write_to_the_wiki" {
  value = [for agent in data.envai_agents.all.agents : agent.name if agent.can_write_knowledge]
}
