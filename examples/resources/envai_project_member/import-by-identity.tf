import {
  to = envai_project_member.support_lead
  identity = {
    project_id = "prj_01JZ8Q5A2C4E6G8J0M3P5R7T9W"
    email      = "support-lead@example.com"
  }
}
