# By name.
terraform import envai_tool.query_database query_database
