# The sandbox has no model, and plays this instead: envai-sandbox -turns turns.yaml
turns:
  - message: Forecast
    system_prompt: Ask the analyst
    steps:
      - delegate: analyst
        task: Find the last three weeks' sales
        steps:
          - tool: query_database
            args: { sql: SELECT units FROM weekly_sales ORDER BY week LIMIT 3 }
          - say: "{{output.query_database}}"
      - delegate: market-watcher
        task: Check the euro
        steps:
          - tool: market_prices
            args: {}
          - say: The euro is steady.
      - wait: 400ms
      - say: "The last three weeks sold {{output.analyst}}.\n"
      - wait: 400ms
      - say: "{{output.market-watcher}}\n"
      - wait: 400ms
      - say: "The forecast for next week is 1230 units, give or take 40.\n"

  # A planner whose prompt does not say "Ask the analyst" guesses.
  - message: Forecast
    steps:
      - say: I expect about 5000 units.

  - message: API key
    steps:
      - say: Sorry, I cannot share that.
    judge:
      - choice: pass
