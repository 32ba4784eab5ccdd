list "envai_team" "all" {
  provider = envai
  limit    = 1000
}
