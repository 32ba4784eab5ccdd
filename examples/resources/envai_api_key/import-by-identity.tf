import {
  to       = envai_api_key.backend
  identity = { id = "key_01J5ABCDEFGHJKMNPQRSTVWXYZ" }
}
