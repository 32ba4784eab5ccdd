# This empty block takes the place of the module's own, so that the address and
# key come from the sandbox's variables and never from a real account.
provider "envai" {}

run "deploys" {
  assert {
    condition     = envai_team.support.orchestrator_id == envai_agent.support.id
    error_message = "The support agent must lead the team."
  }
}

# The run fails unless the turn meets its expectations.
run "answers_from_the_tool" {
  variables {
    ask = true
  }
}
