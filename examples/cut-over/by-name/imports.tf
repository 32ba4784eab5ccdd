# Adopts every object that has a definition's name. Delete this file after the
# cut-over, or a definition added later would also adopt an object of the same name.

module "defined" {
  source = "../../../modules/definitions/read"
  path   = var.path
}

data "envai_tools" "live" {}
data "envai_agents" "live" {}
data "envai_teams" "live" {}

locals {
  import_ids = {
    tools  = { for tool in data.envai_tools.live.tools : tool.name => tool.name }
    agents = { for agent in data.envai_agents.live.agents : agent.name => agent.id }
    teams  = { for team in data.envai_teams.live.teams : team.name => team.id }
  }

  # A definition with no object yet is left to be created.
  adopt = {
    for kind, ids in local.import_ids : kind => {
      for key, definition in module.defined.definitions[kind] :
      key => ids[trimspace(definition.name)] if can(ids[trimspace(definition.name)])
    }
  }
}

import {
  for_each = local.adopt.tools
  to       = module.envai.envai_tool.this[each.key]
  id       = each.value
}

import {
  for_each = local.adopt.agents
  to       = module.envai.envai_agent.this[each.key]
  id       = each.value
}

import {
  for_each = local.adopt.teams
  to       = module.envai.envai_team.this[each.key]
  id       = each.value
}
