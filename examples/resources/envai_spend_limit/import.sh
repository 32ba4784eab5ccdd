# By the project's id.
terraform import envai_spend_limit.monthly prj_01JZ8Q5A2C4E6G8J0M3P5R7T9W
