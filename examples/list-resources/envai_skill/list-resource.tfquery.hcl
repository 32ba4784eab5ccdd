list "envai_skill" "all" {
  provider = envai
  limit    = 1000
}
