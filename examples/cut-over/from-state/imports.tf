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
  default_state_files = {
    php        = ".envai"
    python     = ".envai/state.json"
    typescript = ".envai/definitions.json"
    go         = ".envai-state/${sha256(var.connection)}.json"
  }
  state_file = coalesce(var.state_file, "${var.path}/../${local.default_state_files[var.sdk]}")

  # The file is often absent in CI, and PHP's may be blank.
  state_text = fileexists(local.state_file) ? trimspace(trimprefix(file(local.state_file), "\uFEFF")) : ""
  state      = jsondecode(coalesce(local.state_text, "{}"))

  # The Go SDK keeps a file for each connection. This is null if the file has another layout.
  connections = {
    php        = try(local.state.connections, null)
    python     = try(local.state.scopes, null)
    typescript = try(local.state.scopes, null)
    go         = try({ (var.connection) = { resources = local.state.resources } }, null)
  }[var.sdk]
  records = try(local.connections[var.connection][var.sdk == "typescript" ? "records" : "resources"], null)

  # A failed check prints the values in its condition, which must not be the file's text.
  state_is_readable = local.state_text == "" || local.records != null

  # Each record has a key of the form KIND:KEY. A record stays after its definition is
  # removed, and has no id if the SDK never learned the result of a write. The Go SDK
  # may also record no id for a tool that exists.
  import_ids = {
    for id, record in try(coalesce(local.records), {}) :
    id => startswith(id, "tool:") ? record.remote_name : record.remote_id
    if record.status != "missing" && (
      can(coalesce(record.remote_id)) || (startswith(id, "tool:") && record.status != "ambiguous")
    )
  }

  adopt = {
    for kind in ["tool", "agent", "team"] : kind => {
      for key in keys(module.defined.definitions["${kind}s"]) :
      key => local.import_ids["${kind}:${key}"] if can(local.import_ids["${kind}:${key}"])
    }
  }
}

# This output exists only for its precondition. Terraform does not store a null output.
output "state_file_is_readable" {
  value = null

  precondition {
    condition = local.state_is_readable
    error_message = (
      local.connections == null || can(local.connections[var.connection])
      ? "${local.state_file} is not a state file of the ${var.sdk} SDK."
      : "${local.state_file} has no connection ${jsonencode(var.connection)}, only ${jsonencode(try(keys(local.connections), []))}."
    )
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
