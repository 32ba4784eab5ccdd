# By name or by id.
terraform import envai_agent.researcher researcher
