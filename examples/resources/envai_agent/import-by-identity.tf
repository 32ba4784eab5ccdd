import {
  to       = envai_agent.researcher
  identity = { id = "agt_01J5ABCDEFGHJKMNPQRSTVWXYZ" }
}
