# The workspace's id, a colon, and the chat's id.
terraform import envai_chat.escalations wsp_01JZ8Q4M7T2V5X9B3D6F0H1K4N:cht_01JZ8Q6B3D5F7H9K1N4Q6S8V0X
