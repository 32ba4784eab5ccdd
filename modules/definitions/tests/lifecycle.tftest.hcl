run "create" {
  variables {
    path = "tests/fixtures/before"
  }

  assert {
    condition     = keys(output.agent_ids) == ["analyst", "clerk", "lead"] && output.tool_names == { lookup = "lookup" }
    error_message = "Every definition must have its object."
  }

  assert {
    condition     = envai_agent.this["lead"].name == "lead" && envai_agent.this["analyst"].name == "Analyst"
    error_message = "An agent must be named by its file unless it has a name."
  }

  assert {
    condition     = jsondecode(envai_agent.this["analyst"].config).seed == 9007199254740993
    error_message = "A big integer must keep its digits."
  }

  assert {
    condition     = envai_team.this["sales"].members[*].agent_id == tolist([output.agent_ids.clerk, output.agent_ids.analyst])
    error_message = "Members must keep the manifest's order."
  }
}

run "rename_and_drop" {
  variables {
    path        = "tests/fixtures/after"
    ids_before  = run.create.agent_ids
    hash_before = run.create.manifest_hash
  }

  assert {
    condition     = envai_agent.this["analyst"].name == "Senior analyst" && output.agent_ids.analyst == var.ids_before.analyst
    error_message = "A new name must update the agent in place."
  }

  assert {
    condition     = keys(output.agent_ids) == ["analyst", "lead"] && length(output.tool_names) == 0 && length(envai_team.this["sales"].members) == 1
    error_message = "A member, its file and its tool must go in one apply."
  }

  assert {
    condition     = output.manifest_hash != var.hash_before
    error_message = "The hash must follow the definitions."
  }
}

run "empty_on_purpose" {
  variables {
    path        = "tests/fixtures/none"
    allow_empty = true
  }

  assert {
    condition     = length(output.agent_ids) == 0 && length(output.team_ids) == 0
    error_message = "allow_empty must destroy what is no longer defined."
  }
}
