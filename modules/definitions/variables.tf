variable "path" {
  description = "The directory that holds agents/*.md and an optional manifest.json."
  type        = string
  nullable    = false
}

variable "allow_empty" {
  description = "Accept a directory with no agents. Off, so that a mistyped path cannot plan to destroy everything."
  type        = bool
  default     = false
  nullable    = false
}

variable "project_id" {
  description = "The project that gets the tools, agents and teams. The default is the provider's."
  type        = string
  default     = null
}
