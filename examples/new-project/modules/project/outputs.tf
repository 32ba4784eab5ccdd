output "project_id" {
  value = envai_project.this.id
}

output "api_key" {
  description = "The application's key. It is given out only once the team has passed its evaluation."
  value       = envai_api_key.application.token
  sensitive   = true
  depends_on  = [envai_evaluation.support]
}
