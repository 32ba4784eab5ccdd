# Adopts what an SDK's state file records. Delete this file after the cut-over.

variable "sdk" {
  description = "The SDK that wrote the state file: php, python, typescript or go."
  type        = string

  validation {
    condition     = contains(["php", "python", "typescript", "go"], var.sdk)
    error_message = "sdk must be php, python, typescript or go."
  }
}

variable "connection" {
  description = "The SDK's connection name. Laravel's default is production."
  type        = string
  default     = "default"
}

variable "state_file" {
  description = "The state file, if it is not at the SDK's default path beside the definitions directory."
  type        = string
  default     = null
}

module "defined" {
  source = "../../../modules/definitions/read"
  path   = var.path
}

locals {
  state_file = coalesce(var.state_file, "${var.path}/../${ {
    php        = ".envai"
    python     = ".envai/state.json"
    typescript = ".envai/definitions.json"
    go         = ".envai-state/${sha256(var.connection)}.json"
  }[var.sdk]}")

  # The file is often absent in CI, and PHP's may be blank.
  state_text = fileexists(local.state_file) ? trimspace(trimprefix(file(local.state_file), "\uFEFF")) : ""
  state      = jsondecode(coalesce(local.state_text, "{}"))

  # A file that lacks the connection stops the plan here, with "Invalid index".
  records = merge([
    for state in [local.state] :
    var.sdk == "php" ? { for id, record in state.connections[var.connection].resources : id => record } :
    var.sdk == "python" ? state.scopes[var.connection].resources :
    var.sdk == "typescript" ? state.scopes[var.connection].records :
    state.resources
    if local.state_text != ""
  ]...)

  # Records are keyed KIND:KEY. They outlive definitions, and a write of unknown
  # outcome leaves one with no id. Go may keep no id for a tool that exists.
  import_ids = {
    for id, record in local.records :
    id => startswith(id, "tool:") ? record.remote_name : record.remote_id
    if record.status != "missing" && (
      !contains([null, ""], try(record.remote_id, null)) || (startswith(id, "tool:") && record.status != "ambiguous")
    )
  }

  adopt = {
    for kind in ["tool", "agent", "team"] : kind => {
      for key in keys(module.defined.definitions["${kind}s"]) :
      key => local.import_ids["${kind}:${key}"] if can(local.import_ids["${kind}:${key}"])
    }
  }
}

import {
  for_each = local.adopt.tool
  to       = module.envai.envai_tool.this[each.key]
  id       = each.value
}

import {
  for_each = local.adopt.agent
  to       = module.envai.envai_agent.this[each.key]
  id       = each.value
}

import {
  for_each = local.adopt.team
  to       = module.envai.envai_team.this[each.key]
  id       = each.value
}
