module "read" {
  source      = "./read"
  path        = var.path
  allow_empty = var.allow_empty
}

locals {
  definitions = module.read.definitions

  # for_each is evaluated again for every instance, so it gets the keys alone,
  # and as a map: whole definitions, or a set, make a large plan quadratic.
  tool_keys  = { for key in keys(local.definitions.tools) : key => null }
  agent_keys = { for key in keys(local.definitions.agents) : key => null }
  team_keys  = { for key in keys(local.definitions.teams) : key => null }

  # Likewise, each mention of envai_agent.this loads every agent. Do it once.
  agent_ids = { for key, agent in envai_agent.this : key => agent.id }
}

resource "envai_tool" "this" {
  for_each = local.tool_keys

  project_id      = var.project_id
  name            = each.key
  description     = local.definitions.tools[each.key].description
  parameters      = local.definitions.tools[each.key].parameters
  timeout_seconds = local.definitions.tools[each.key].timeout_seconds

  # A dropped tool is destroyed after its agents have been updated to stop using it.
  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "this" {
  for_each = local.agent_keys

  project_id             = var.project_id
  name                   = local.definitions.agents[each.key].name
  mode                   = local.definitions.agents[each.key].mode
  system_prompt          = local.definitions.agents[each.key].system_prompt
  description            = local.definitions.agents[each.key].description
  model                  = local.definitions.agents[each.key].model
  tools_enabled          = local.definitions.agents[each.key].tools_enabled
  external_tools_enabled = local.definitions.agents[each.key].external_tools_enabled
  permissions            = local.definitions.agents[each.key].permissions
  config                 = local.definitions.agents[each.key].config
  can_write_knowledge    = local.definitions.agents[each.key].can_write_knowledge
  can_write_skills       = local.definitions.agents[each.key].can_write_skills

  depends_on = [envai_tool.this]

  # A dropped member or orchestrator is destroyed after its teams have been updated to stop using it.
  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_team" "this" {
  for_each = local.team_keys

  project_id      = var.project_id
  name            = local.definitions.teams[each.key].name
  description     = local.definitions.teams[each.key].description
  orchestrator_id = local.agent_ids[local.definitions.teams[each.key].orchestrator_key]
  members = [
    for member in local.definitions.teams[each.key].members :
    { agent_id = local.agent_ids[member.agent_key], role = member.role }
  ]

  # A dropped team is destroyed only after whatever this module waits for, such
  # as an envai_evaluation. Without this, Terraform would destroy it first.
  lifecycle {
    create_before_destroy = true
  }
}
