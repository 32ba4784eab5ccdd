# By project_id:email.
terraform import envai_project_member.support_lead prj_01JZ8Q5A2C4E6G8J0M3P5R7T9W:support-lead@example.com
