# A member, or a person whose invitation is pending: company_id:email.
terraform import envai_company_member.support_lead cmp_01JZ8Q5A2C4E6G8J0M3P5R7T9W:support-lead@example.com
