data "envai_models" "catalog" {}

output "long_context_models" {
  value = [
    for model in data.envai_models.catalog.models : model.id
    if !model.deprecated && coalesce(model.context_length, 0) >= 200000
  ]
}
