variable "company_id" {
  description = "The company that gets the project. You must be one of its admins."
  type        = string
}

variable "name" {
  description = "The project's name."
  type        = string
}

variable "monthly_limit_eur" {
  description = "The most that the project may spend in a month."
  type        = string
}

variable "deletion_protection" {
  description = "Apply false before you destroy, which deletes everything in the project for good."
  type        = bool
  default     = true
}
