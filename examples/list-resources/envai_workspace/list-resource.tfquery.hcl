list "envai_workspace" "all" {
  provider = envai
  limit    = 1000
}
