import {
  to = envai_workspace_directory.handbook
  identity = {
    workspace_id = "wsp_01JZ8Q4M7T2V5X9B3D6F0H1K4N"
    path         = "/handbook"
  }
}
