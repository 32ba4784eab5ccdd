data "envai_project" "current" {}

data "envai_wallet" "company" {
  company_id = data.envai_project.current.company_id
}

check "credit" {
  assert {
    condition     = data.envai_wallet.company.enabled ? tonumber(data.envai_wallet.company.available_eur) >= 100 : true
    error_message = "Less than 100 euros of credit are left."
  }
}
