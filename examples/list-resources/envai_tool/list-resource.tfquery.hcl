list "envai_tool" "all" {
  provider = envai
  limit    = 1000
}
