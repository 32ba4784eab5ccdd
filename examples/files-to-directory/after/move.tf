# Terraform forgets the single files, and leaves them on the server.
removed {
  from = envai_workspace_file.handbook

  lifecycle {
    destroy = false
  }
}

import {
  to = envai_workspace_directory.handbook
  id = "${envai_workspace.support.id}:/handbook"
}
