list "envai_project" "all" {
  provider = envai
  limit    = 1000
}
