import {
  to       = envai_workspace.analytics
  identity = { id = "wsp_01J5ABCDEFGHJKMNPQRSTVWXYZ" }
}
