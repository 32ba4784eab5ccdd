# What the sandbox answers: envai-sandbox -turns turns.yaml
# The first turn that matches is played, so a prompt without "Ask the analyst" fails the gate.
turns:
  - message: Forecast
    system_prompt: Ask the analyst
    steps:
      - delegate: analyst
        task: Find last week's sales
        steps:
          - tool: query_database
            args: { sql: SELECT units FROM sales ORDER BY week DESC LIMIT 1 }
          - say: "{{output.query_database}}"
      - say: |
          The analyst found {{output.analyst}}.
          The forecast for next week is 1260 units.

  - message: Forecast
    steps:
      - say: Sales will probably go up, or down.
