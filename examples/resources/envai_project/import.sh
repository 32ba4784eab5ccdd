# By id. The envai_projects data source lists them.
terraform import envai_project.staging prj_01JZ8Q5A2C4E6G8J0M3P5R7T9W
