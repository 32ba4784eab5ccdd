data "envai_companies" "mine" {}

output "company_names_by_id" {
  value = { for company in data.envai_companies.mine.companies : company.id => company.name }
}
