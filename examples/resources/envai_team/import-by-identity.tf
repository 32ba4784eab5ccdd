import {
  to       = envai_team.newsroom
  identity = { id = "team_01J5ABCDEFGHJKMNPQRSTVWXYZ" }
}
