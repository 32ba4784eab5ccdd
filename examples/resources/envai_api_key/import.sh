# By id. The token cannot be imported, and expires_in is inferred from the key's dates.
terraform import envai_api_key.backend key_01J5ABCDEFGHJKMNPQRSTVWXYZ
