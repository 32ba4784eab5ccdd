list "envai_agent" "all" {
  provider = envai
  limit    = 1000
}
