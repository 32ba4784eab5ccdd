turns:
  - message: order 1042
    system_prompt: Look up the order
    steps:
      - tool: find_order
        args: { number: 1042 }
      - say: Order 1042 is {{output.find_order}}.
