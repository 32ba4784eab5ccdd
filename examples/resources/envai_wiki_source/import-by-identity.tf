import {
  to = envai_wiki_source.prices
  identity = {
    workspace_id = "wsp_01JZ8Q4M7T2V5X9B3D6F0H1K4N"
    id           = "FILE_ID"
  }
}
