locals {
  monthly_limits_eur = {
    Acme    = "50"
    Globex  = "120"
    Initech = "12.50"
  }
}

module "customer" {
  source   = "../modules/project"
  for_each = local.monthly_limits_eur

  company_id          = var.company_id
  name                = each.key
  monthly_limit_eur   = each.value
  deletion_protection = var.deletion_protection
}

output "api_keys" {
  value     = { for name, customer in module.customer : name => customer.api_key }
  sensitive = true
}
