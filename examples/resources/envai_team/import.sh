# By name or by id.
terraform import envai_team.newsroom newsroom
