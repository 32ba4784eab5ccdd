run "mistyped_path" {
  command = plan

  module {
    source = "./read"
  }

  variables {
    path = "tests/fixtures/befor"
  }

  expect_failures = [output.definitions]
}

run "definitions_left_unread" {
  command = plan

  module {
    source = "./read"
  }

  variables {
    path        = "tests/fixtures/php"
    allow_empty = true
  }

  expect_failures = [output.definitions]
}
