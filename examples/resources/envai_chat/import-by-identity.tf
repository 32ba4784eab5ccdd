import {
  to = envai_chat.escalations
  identity = {
    workspace_id = "wsp_01JZ8Q4M7T2V5X9B3D6F0H1K4N"
    id           = "cht_01JZ8Q6B3D5F7H9K1N4Q6S8V0X"
  }
}
