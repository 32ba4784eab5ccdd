# The workspace's id, a colon, and the source's file_id. The next apply records
# the local file in the state, and uploads nothing.
terraform import envai_wiki_source.prices wsp_01JZ8Q4M7T2V5X9B3D6F0H1K4N:FILE_ID
