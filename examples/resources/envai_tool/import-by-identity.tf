import {
  to       = envai_tool.query_database
  identity = { name = "query_database" }
}
