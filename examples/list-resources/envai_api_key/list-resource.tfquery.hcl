list "envai_api_key" "all" {
  provider = envai
  limit    = 1000
}
