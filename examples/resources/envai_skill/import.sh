# By name, or by id.
terraform import envai_skill.refunds refunds
terraform import envai_skill.refunds psk_01JZ8Q5A2C4E6G8J0M3P5R7T9W
