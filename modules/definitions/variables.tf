variable "path" {
  description = "The directory that holds agents/*.md and an optional manifest.json."
  type        = string
  nullable    = false
}

variable "allow_empty" {
  description = "Whether to accept a directory with no agents. It is false by default, so that a mistyped path cannot plan to destroy everything."
  type        = bool
  default     = false
  nullable    = false
}

variable "project_id" {
  description = "The project that gets the tools, agents and teams. The default is the provider's."
  type        = string
  default     = null
}
