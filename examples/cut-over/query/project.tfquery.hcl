list "envai_workspace" "all" {
  provider = envai
  limit    = 10000
}

list "envai_tool" "all" {
  provider = envai
  limit    = 10000
}

list "envai_agent" "all" {
  provider = envai
  limit    = 10000
}

list "envai_team" "all" {
  provider = envai
  limit    = 10000
}

list "envai_api_key" "all" {
  provider = envai
  limit    = 10000
}

list "envai_skill" "all" {
  provider = envai
  limit    = 10000
}
