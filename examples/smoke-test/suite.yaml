defaultTest:
  tools:
    query_database: { command: [sh, query.sh] }

tests:
  - description: forecasts from the database
    vars: { message: Forecast next week. }
    assert:
      - { type: regex, value: "[0-9]+ units" }
      - { type: trajectory:tool-used, value: query_database }
      - { type: cost, threshold: 0.25 }
