# The workspace's id, a colon, and the path with its leading slash.
terraform import envai_workspace_directory.handbook 'wsp_01JZ8Q4M7T2V5X9B3D6F0H1K4N:/handbook'
