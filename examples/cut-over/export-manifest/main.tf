# Writes manifest.json from the live tools and teams of the Markdown agents.
# It only reads from Envai.

variable "path" {
  description = "The directory that holds agents/*.md."
  type        = string
  default     = "../envai"
}

data "envai_tools" "live" {}
data "envai_agents" "live" {}
data "envai_teams" "live" {}

locals {
  agents = {
    for name in fileset(var.path, "agents/[^.]*.md") :
    trimsuffix(basename(name), ".md") => provider::envai::agent_markdown(file("${var.path}/${name}"))
  }
  key_by_name = { for key, agent in local.agents : trimspace(coalesce(agent.name, key)) => key }
  key_by_id = {
    for agent in data.envai_agents.live.agents :
    agent.id => local.key_by_name[agent.name] if can(local.key_by_name[agent.name])
  }
  used_tools = toset(flatten([for agent in local.agents : agent.external_tools_enabled]))

  tools = {
    for tool in data.envai_tools.live.tools : tool.name => {
      name            = tool.name
      kind            = "client"
      description     = tool.description
      parameters      = jsondecode(tool.parameters)
      timeout_seconds = tool.timeout_seconds
    } if contains(local.used_tools, tool.name)
  }

  teams = {
    for team in data.envai_teams.live.teams : team.name => {
      name            = team.name
      description     = team.description
      orchestrator_id = local.key_by_id[team.orchestrator_id]
      members = [
        for member in team.members :
        { agent_definition_id = local.key_by_id[member.agent_id], role = member.role }
      ]
    } if can([for id in concat([team.orchestrator_id], team.members[*].agent_id) : local.key_by_id[id]])
  }
}

output "manifest" {
  value = jsonencode({ format_version = "1", tools = local.tools, teams = local.teams })

  precondition {
    condition     = length(local.key_by_id) > 0
    error_message = "No agent in ${jsonencode(var.path)} is in this project. Check the path and the API key."
  }
}

output "left_out" {
  description = "Tools that no Markdown agent uses, and teams with an agent that has no file."
  value = {
    tools = setsubtract(data.envai_tools.live.tools[*].name, keys(local.tools))
    teams = setsubtract(data.envai_teams.live.teams[*].name, keys(local.teams))
  }
}
