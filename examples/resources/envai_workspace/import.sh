# By id.
terraform import envai_workspace.analytics wsp_01J5ABCDEFGHJKMNPQRSTVWXYZ
