variable "path" {
  description = "The directory that the SDK syncs from."
  type        = string
  default     = "../envai"
}

module "envai" {
  source = "../../../modules/definitions"
  path   = var.path
}

output "agent_ids" {
  value = module.envai.agent_ids
}

output "team_ids" {
  value = module.envai.team_ids
}

output "manifest_hash" {
  value = module.envai.manifest_hash
}
