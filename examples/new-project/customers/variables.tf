variable "company_id" {
  description = "The company that gets the project. You must be one of its admins."
  type        = string
}

variable "deletion_protection" {
  description = "Apply false before you destroy, which deletes everything in the project for good."
  type        = bool
  default     = true
}
