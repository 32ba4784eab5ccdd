data "envai_api_keys" "all" {}

locals {
  # Every key of that name that still works, except the current one.
  leaked_keys = {
    for key in data.envai_api_keys.all.api_keys : key.id => key.name
    if key.name == envai_api_key.application.name && key.id != envai_api_key.application.id &&
    (key.expires_at == null ? true : timecmp(key.expires_at, plantimestamp()) > 0)
  }
}

import {
  for_each = local.leaked_keys
  to       = envai_api_key.leaked[each.key]
  id       = each.key
}

resource "envai_api_key" "leaked" {
  for_each = local.leaked_keys
  name     = each.value

  lifecycle {
    ignore_changes = all
  }
}
